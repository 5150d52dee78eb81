"""A game as a Gymnasium environment, for reinforcement learning."""
