"""Spend a simulator's budget in a few batches, then check the answer on the simulator."""
