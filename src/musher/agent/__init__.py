"""The robot's BDI agent: its program, goals, percepts, actions and plugins."""
