"""Experiments that run the real code and report what they measure."""
