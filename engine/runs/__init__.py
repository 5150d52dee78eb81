"""Whole runs: simulations, sweeps and solved tables, and the workers that share them."""
