"""Studies of several robots."""
