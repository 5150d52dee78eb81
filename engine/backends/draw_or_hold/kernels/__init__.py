"""The graph as arrays, and the numba loops over them. Importing any of these loads numba."""
