"""The model of one response: a polynomial in all inputs, and a Gaussian process in a few."""
