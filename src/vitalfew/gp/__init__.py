"""Sparse Gaussian-process screening with a controlled false-alarm rate."""
