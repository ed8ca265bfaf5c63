"""Deciding again from a bag, to see whether the decisions come out the same."""
