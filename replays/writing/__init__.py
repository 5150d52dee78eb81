"""What writes a log: simulations, sweeps, live games and recovery."""
