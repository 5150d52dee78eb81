"""The compiled path. Importing any module here loads numba, so the rest imports them on use."""
