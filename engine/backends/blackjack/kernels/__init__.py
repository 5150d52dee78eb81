"""Blackjack's numba loops, and the arrays that they work on. Importing any of them loads numba."""
