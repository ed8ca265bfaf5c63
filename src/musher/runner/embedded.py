"""Plays a scenario in the embedded simulator, with every node in this process."""

import gc
import sys
import threading
import time
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any

from musher.base.files.documents import Documents
from musher.base.messages import topics
from musher.base.messages.topics import Topic
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.client.fleet_links import FleetLinks
from musher.console.page_commands import SENDER
from musher.graph import recorded_topics
from musher.recording.analysis.run_result import Analysis
from musher.recording.recorder import Recording
from musher.runner.simulator import Played, RunContext, Show
from musher.sim.embedded.control_socket import ControlSocket
from musher.sim.embedded.fleet import EmbeddedFleet
from musher.sim.embedded.lockstep import Observer
from musher.sim.gazebo.world import read_world
from musher.sim.scenario import CheckedRobots, Scenario
from musher.sim.simulation_nodes import simulation_nodes
from musher.sim.transcript import line_for

MAX_NAMED = 8  # of the things that it leaves out of a world
SWITCH_INTERVAL = 0.0005  # seconds; the console's thread waits so long for the simulator after each use of a socket
_SPOKEN = (topics.UTTERANCES, topics.REPLIES, topics.FAULTS, topics.DECISIONS)


class EmbeddedSimulator:
    """Scores a run as it goes, and so can do without a bag."""

    name = "embedded"

    def __init__(self, *, bag: bool) -> None:
        self._bag = bag

    def describe(self, run_number: int) -> str:
        """It has no ROS domain to name."""
        return f"the embedded simulator, as run {run_number}"

    def caveat(self, world: str) -> str:
        """Names the solid things that the world's own file holds."""
        _, element = read_world(world)
        names = []
        for model in element.findall("model"):
            if model.find(".//collision/geometry/box") is not None or model.find(".//plane") is None:
                names.append(model.get("name", ""))
        names += [each.findtext("uri", "") for each in element.findall("include")]
        left_out = ", ".join(names[:MAX_NAMED])
        if not left_out:
            return ""
        return f"The embedded simulator knows only the scenario's obstacles, and leaves out the world's {left_out}."

    def play(self, robots: CheckedRobots, context: RunContext) -> Played:
        """Meanwhile it takes commands from the run's socket, and from the console."""
        first, _ = robots[0]
        control_socket = ControlSocket(context.registration)
        has_stop = threading.Event()
        console = FleetLinks(SENDER, [settings.name for settings, _ in robots], has_stop.set)
        analyses = [Analysis() for _ in robots]
        recordings = []
        observed = []
        with ExitStack() as stack:
            feeds = _serve_console(first, console, stack) if first.console else {}
            for (settings, scenario), analysis in zip(robots, analyses, strict=True):
                transcribe = partial(_transcribe, context.show, settings.name)
                observers: list[Observer] = [analysis.see, transcribe, control_socket.see]
                observers.append(partial(control_socket.relay.see, settings.name))
                if self._bag:
                    recording = stack.enter_context(closing(_start_recording(settings, scenario)))
                    recordings.append(recording)
                    observers.append(recording.add)
                if feeds:
                    observers.append(feeds[settings.name])
                observed.append((settings, observers))
            speed = context.speed
            if not speed and (first.stay or first.console):
                speed = 1.0
            # On a large site one step can take seconds. The bag must never be left half written.
            stack.enter_context(context.interruption.cutting_short("musher.recording"))
            fleet = EmbeddedFleet(observed, record_steps=self._bag)
            began = time.monotonic()
            has_warned = False
            gc.freeze()  # or every collection would walk all that has been imported
            while not fleet.over and not context.interruption.signal:
                _deliver_commands(fleet, control_socket, console)
                fleet.tick(partial(_deliver_stop, fleet, console, has_stop))
                if not has_warned:
                    has_warned = _warn_of_trouble(recordings, context.show)
                if speed:
                    has_stop.wait(max(began + fleet.time / speed - time.monotonic(), 0.0))
        for analysis, recording in zip(analyses, recordings, strict=False):
            if recording.shortfall:
                analysis.shortfalls.append(recording.shortfall)
        return Played(analyses)


def _transcribe(show: Show, robot: str, topic: Topic[Any], message: Any) -> None:
    if topic not in _SPOKEN:
        return
    line = line_for(message, message.time, robot)
    if line:
        show(line)


def _start_recording(settings: Settings, scenario: Scenario) -> Recording:
    recorded = recorded_topics(simulation_nodes(settings, scenario))
    return Recording(Path(settings.out, "bag"), recorded, load_robot(settings.robot, Documents()))


def _serve_console(settings: Settings, links: FleetLinks, stack: ExitStack) -> dict[str, Observer]:
    """Serves until `stack` closes. Returns the observers that feed the page, by robot."""
    from musher.console.live_console import live_states, serve_live  # only a run with a console pays for these

    sys.setswitchinterval(SWITCH_INTERVAL)
    states = live_states(settings, links)
    stack.enter_context(closing(serve_live(settings, states, links)))
    return {name: state.see_safely for name, state in states.items()}


def _deliver_commands(fleet: EmbeddedFleet, control_socket: ControlSocket, console: FleetLinks) -> None:
    for name, messages in control_socket.take_messages(fleet.time):
        fleet.robots[name].publish(messages)
    _deliver_from_console(fleet, console)


def _deliver_stop(fleet: EmbeddedFleet, console: FleetLinks, has_stop: threading.Event) -> None:
    """A large fleet's slice takes too long for a STOP to wait for its end."""
    if has_stop.is_set():
        has_stop.clear()
        _deliver_from_console(fleet, console)


def _deliver_from_console(fleet: EmbeddedFleet, console: FleetLinks) -> None:
    for name, robot in fleet.robots.items():
        if messages := console.take_commands(name, fleet.time):
            robot.publish(messages)
            if any(topic is topics.STOPS for topic, _ in messages):
                robot.step_guard()


def _warn_of_trouble(recordings: list[Recording], show: Show) -> bool:
    """Returns whether there was any."""
    for recording in recordings:
        if recording.trouble:
            show(recording.trouble)
            return True
    return False
