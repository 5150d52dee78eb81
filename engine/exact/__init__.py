"""Exact odds and best play, from the compiled tables alone."""
