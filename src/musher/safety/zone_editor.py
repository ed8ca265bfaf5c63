"""The guard's changes to the site. A zone holds at once, and its sender is told so only when it is on the disk."""

from dataclasses import dataclass

from musher.base.component import StepIO
from musher.base.messages import topics
from musher.base.messages.causes import Cause
from musher.base.messages.decisions import Choice, Decision, Rule
from musher.base.messages.reasons import Reason, because
from musher.base.messages.world import Site, Stored, Zone
from musher.explain.sentences import worded
from musher.safety.zone_store import ZoneStore


@dataclass(frozen=True)
class _Change:
    id: str
    version: int  # of the additions, once it was made
    added: str = ""  # the names
    removed: Zone | None = None


class ZoneEditor:
    """Carries out and answers the requests to add and remove zones and places."""

    def __init__(self, zone_store: ZoneStore, *, is_stored: bool) -> None:
        """With `is_stored`, the host writes the additions to a file, and says how that went."""
        self._zone_store = zone_store
        self._is_stored = is_stored
        self._unanswered: list[_Change] = []

    def step(self, io: StepIO) -> bool:
        """Returns whether the site has changed."""
        before = self._zone_store.added
        for stored in io.all(topics.STORED):
            self._answer(io, stored)
        self._change(io)
        added: Site = self._zone_store.added
        if added is not before:
            io.send(topics.ADDED, added)
            io.send(topics.SITE, self._zone_store.site)
            if not self._is_stored:
                self._answer(io, Stored(added.version))
        return added is not before

    def _change(self, io: StepIO) -> None:
        zone_store = self._zone_store
        for addition in io.all(topics.ADDITIONS):
            refusal = zone_store.add(addition.zones, addition.places)
            if refusal:
                _tell(io, addition.id, Choice.DENIED, refusal)
            else:
                names = ", ".join(each.name for each in (*addition.zones, *addition.places))  # type: ignore[attr-defined]
                self._unanswered.append(_Change(addition.id, zone_store.added.version, added=names))
        for removal in io.all(topics.REMOVALS):
            zone = zone_store.added_zone(removal.name)
            refusal = zone_store.remove(removal.name)
            if refusal:
                _tell(io, removal.id, Choice.DENIED, refusal)
            else:
                self._unanswered.append(_Change(removal.id, zone_store.added.version, removed=zone))

    def _answer(self, io: StepIO, stored: Stored) -> None:
        due = [change for change in self._unanswered if change.version <= stored.version]
        self._unanswered = self._unanswered[len(due) :]
        for change in due:
            removed = change.removed
            trouble = stored.trouble
            if removed and trouble:  # it would come back at the next start, so it stays
                self._zone_store.add([removed], [])
                reason = because(Cause.REMOVAL_UNSTORED, name=removed.name, trouble=trouble)
                _tell(io, change.id, Choice.UNSTORED, reason)
            elif trouble:
                reason = because(Cause.ADDITION_UNSTORED, names=change.added, trouble=trouble)
                _tell(io, change.id, Choice.UNSTORED, reason)
            elif removed:
                _tell(io, change.id, Choice.GRANTED, because(Cause.REMOVED, name=removed.name))
            else:
                _tell(io, change.id, Choice.GRANTED, because(Cause.ADDED, names=change.added))


def _tell(io: StepIO, id_: str, choice: Choice, reason: Reason) -> None:
    io.send(topics.DECISIONS, worded(Decision(io.now, "site", choice, Rule.REQUEST, [reason], id_)))
