"""Decisions to sentences, and questions to answers."""
