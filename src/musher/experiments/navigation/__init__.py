"""Experiments on the layers and their gates."""
