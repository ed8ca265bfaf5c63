"""The console of a run, for the embedded simulator and for the console's node."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from musher.base.component import Messages
from musher.base.files.documents import Documents
from musher.base.messages import topics
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.client.in_process_link import InProcessLink
from musher.console.console_state import ConsoleState
from musher.console.editor_routes import EditorRoutes
from musher.console.page_commands import SENDER
from musher.console.server import ConsoleServer
from musher.console.shown_robot import ShownRobot
from musher.console.site_draft import SiteDraft
from musher.explain.clock import Clock


class LiveConsole:
    """Its host feeds each robot's state, and publishes what `take_commands` gives."""

    def __init__(self, settings: Settings, names: Sequence[str], wake: Callable[[], object]) -> None:
        """`wake` is called, from another thread, when a STOP waits to be taken."""
        self._settings = settings
        self._server: ConsoleServer | None = None
        self.links = {name: InProcessLink(SENDER, wake) for name in names}
        self.states = {name: ConsoleState(live=True, clock=Clock(settings.utc_offset, 0.0)) for name in names}

    def serve(self) -> None:
        """Raises InputError if the address cannot be had."""
        settings = self._settings
        open_draft = partial(SiteDraft, settings.site, Path(settings.out, "site.yaml"))
        editor = EditorRoutes(open_draft, load_robot(settings.robot, Documents()), list(self.links.values()))
        robots = {name: ShownRobot(self.states[name], link) for name, link in self.links.items()}
        self._server = ConsoleServer(settings.console, robots, editor=editor)

    def take_commands(self, name: str) -> Messages:
        """Those for one robot. Words are stamped, so that they expire should they be held up on their way."""
        now = self.states[name].now
        return [
            (topic, replace(message, time=now) if topic is topics.UTTERANCES else message)
            for topic, message in self.links[name].take_messages()
        ]

    def close(self) -> None:
        """Stops serving the page."""
        if self._server:
            self._server.close()
