"""A host's links to each of its robots, for the console."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from musher.base.component import Messages
from musher.base.messages import topics
from musher.base.messages.world import SiteAddition, ZoneRemoval
from musher.client.in_process_link import InProcessLink
from musher.client.operator import OperatorClient


class FleetLinks:
    """The host hands out `clients`, and publishes what `take_commands` gives."""

    def __init__(self, sender: str, names: Sequence[str], wake: Callable[[], object]) -> None:
        """`wake` is called, from another thread, when a stop waits to be taken."""
        self._links = {name: InProcessLink(sender, wake) for name in names}
        self.clients = {name: OperatorClient(link) for name, link in self._links.items()}

    def change_site(self, change: SiteAddition | ZoneRemoval) -> None:
        """For every robot's guard."""
        for link in self._links.values():
            link.change_site(change)

    def take_commands(self, name: str, now: float) -> Messages:
        """Those for one robot. Words are stamped, so that they expire should they be held up on their way."""
        return [
            (topic, replace(message, time=now) if topic is topics.UTTERANCES else message)
            for topic, message in self._links[name].take_messages()
        ]
