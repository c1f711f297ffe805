"""The two sources' figures and tables, rebuilt and set beside the published ones."""
