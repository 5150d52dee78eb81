"""`Match`, the one interface behind which the kinds of game differ, and its form for a `Game`."""
