"""Making, keeping and describing simulator runs."""
