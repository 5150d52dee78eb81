"""What a game is, the built-in games, and how others are found."""
