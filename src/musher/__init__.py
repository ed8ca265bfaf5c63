"""Musher: the model proposes, the agent decides, the guard has the last word."""

__version__ = "0.1.0"
