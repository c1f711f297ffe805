"""Studies from Python: `vitalfew.run` and `vitalfew.load`."""
