"""Figures in one style, drawn from the numbers that a method supplies."""
