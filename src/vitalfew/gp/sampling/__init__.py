"""Where the next simulator runs go, and the check on the simulator."""
