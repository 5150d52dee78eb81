"""Exact odds and best play, from the graph of states alone."""
