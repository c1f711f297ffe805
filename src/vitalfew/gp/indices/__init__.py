"""Shares of variance, computed from the emulator."""
