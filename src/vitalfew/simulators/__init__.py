"""Ways to run a model: built in, a command, a Python function, or by hand."""
