"""The types and plumbing that every part shares."""
