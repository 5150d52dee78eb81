"""Exact means and best play, from the hands alone. Importing any of these loads numba."""
