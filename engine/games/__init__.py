"""The rules: what a game and a policy are, the built-in games, and how others are found."""
