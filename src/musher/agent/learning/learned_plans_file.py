"""Stores the learned plans for the agent's host."""

from musher.base.files.storage import store
from musher.base.messages.decisions import Decision
from musher.base.messages.trace import Entry
from musher.explain.sentences import warning


def store_learned(path: str, learned: Entry, now: float) -> Decision | None:
    """Returns a warning if they had to be stored, and could not be."""
    if not path or learned.key != "changed":
        return None
    trouble = store(path, learned.value)
    if not trouble:
        return None
    return warning(now, "learning", f"The change holds only until a restart, as {trouble}.")
