"""The standard library. Importing a module registers its actions; each one's docstring is its documentation."""

from musher.bdi.library import containers, desiring, inspection, intending, knowledge, lists, speaking, text, waiting

__all__ = ["containers", "desiring", "inspection", "intending", "knowledge", "lists", "speaking", "text", "waiting"]
