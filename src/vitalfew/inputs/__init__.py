"""A simulator's inputs: their distributions, the ties among them, and first designs."""
