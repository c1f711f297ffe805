"""A study: its options, their validation, and the plan that the workflow follows."""
