"""One suite for every game, built in or not: each path through the engine against another."""
