"""The three back ends, each of which plays one kind of game, and the explorer that two share."""
