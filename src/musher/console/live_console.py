"""The console of a run, for the embedded simulator and for the console's node."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from musher.base.files.documents import Documents
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.client.fleet_links import FleetLinks
from musher.console.console_state import ConsoleState
from musher.console.editor_routes import EditorRoutes
from musher.console.server import ConsoleServer
from musher.console.shown_robot import ShownRobot
from musher.console.site_draft import SiteDraft
from musher.explain.clock import Clock


def live_states(settings: Settings, links: FleetLinks) -> dict[str, ConsoleState]:
    """One for each robot, for the host to feed."""
    return {name: ConsoleState(live=True, clock=Clock(settings.utc_offset, 0.0)) for name in links.clients}


def serve_live(settings: Settings, states: Mapping[str, ConsoleState], links: FleetLinks) -> ConsoleServer:
    """Raises InputError if the address cannot be had."""
    open_draft = partial(SiteDraft, settings.site, Path(settings.out, "site.yaml"))
    editor = EditorRoutes(open_draft, load_robot(settings.robot, Documents()), links.change_site)
    robots = {name: ShownRobot(states[name], client) for name, client in links.clients.items()}
    return ConsoleServer(settings.console, robots, editor=editor)
