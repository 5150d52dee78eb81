"""Paths, locks and output files. Nothing here knows what a log holds."""
