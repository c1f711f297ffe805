"""Cheng's bootstrap of Mallows' Cp for a linear model."""
