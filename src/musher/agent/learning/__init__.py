"""Plans and actions that a model proposes, and the checks that they must pass."""
