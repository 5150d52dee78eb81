"""Counting cards: systems of tags, index plays, and ramps of bets."""
