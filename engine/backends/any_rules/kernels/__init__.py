"""numba loops over any graph. Importing one of these loads numba."""
