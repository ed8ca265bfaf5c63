"""The standard library. Importing a module registers its actions; each one's docstring is its documentation."""

from musher.bdi.library import inspection, intending, knowledge, lists, text, waiting

__all__ = ["inspection", "intending", "knowledge", "lists", "text", "waiting"]
