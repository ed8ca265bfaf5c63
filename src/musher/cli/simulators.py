"""Plays a checked scenario in each of the simulators. Both give every robot's analysis, and what went wrong."""

import gc
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from musher.base.child_processes import Interruption
from musher.base.files.documents import Documents, InputError
from musher.base.messages import topics
from musher.base.messages.topics import Topic
from musher.base.robot_profile_file import load_robot
from musher.graph import recorded_topics
from musher.recording.analysis.run_result import Analysis
from musher.recording.recorder import Recording, make_readable
from musher.sim.embedded.control_socket import ControlSocket
from musher.sim.embedded.fleet import EmbeddedFleet
from musher.sim.embedded.lockstep import Observer
from musher.sim.gazebo.startup_files import stage
from musher.sim.gazebo.supervisor import RunError, Supervisor
from musher.sim.graph import simulation_nodes
from musher.sim.run_registry import Registration
from musher.sim.scenario import CheckedRobots
from musher.sim.transcript import line_for

Show = Callable[[str], None]
_SPOKEN = (topics.UTTERANCES, topics.REPLIES, topics.FAULTS, topics.DECISIONS)


@dataclass(frozen=True)
class Session:
    out: Path
    registration: Registration
    interruption: Interruption
    show: Show
    speed: float | None


def in_gazebo(crew: CheckedRobots, session: Session, *, gui: bool) -> tuple[list[Analysis], str]:
    def keep_going() -> bool:
        list(session.registration.requests())  # callers only learn the domain here, and then speak ROS
        return not session.interruption.signal

    staged, trouble = stage(session.out, crew, session.speed or 1.0), ""
    try:
        supervisor = Supervisor(staged, session.out, session.registration.listing.domain, crew[0][0].seed)
        supervisor.run(gui=gui, show=session.show, keep_going=keep_going)
    except RunError as error:
        trouble = f"The run ended because {error}"
    finally:
        for cast in staged.casts:
            make_readable(cast.out / "bag", cast.nodes[-1].reads)
    analyses = [_scored(cast.out / "bag") for cast in staged.casts]
    return analyses, trouble


def _scored(bag: Path) -> Analysis:
    try:
        analysis = Analysis.of_bag(bag)
    except InputError as error:
        return Analysis(shortfalls=[f"the bag cannot be read: {error.cause}"])
    if analysis.pose is None:
        analysis.shortfalls.append("the bag holds no pose")
    return analysis


def embedded(crew: CheckedRobots, session: Session, *, bag: bool) -> tuple[list[Analysis], str]:
    def converse(name: str, topic: Topic[Any], message: Any) -> None:
        if topic in _SPOKEN and (line := line_for(message, message.time, name)):
            session.show(line)

    first, control_socket = crew[0][0], ControlSocket(session.registration)
    analyses, recordings, watched, server, told = [], [], [], None, ""
    with ExitStack() as stack:
        for settings, scenario in crew:
            analyses.append(Analysis())
            observers: list[Observer] = [analyses[-1].see, partial(converse, settings.name), control_socket.see]
            watched.append((settings, observers))
            if bag:
                recorded = recorded_topics(simulation_nodes(settings, scenario))
                recording = Recording(Path(settings.out, "bag"), recorded, load_robot(settings.robot, Documents()))
                recordings.append(stack.enter_context(closing(recording)))
                observers.append(recording.add)
        if first.console:
            from musher.console.console_state import ConsoleState
            from musher.console.server import ConsoleServer

            server = stack.enter_context(
                closing(ConsoleServer(console_state := ConsoleState(live=True), first.console))
            )
            watched[0][1].append(console_state.see_safely)
        speed = session.speed or (1.0 if first.stay or server else 0.0)
        fleet, began = EmbeddedFleet(watched, record_steps=bag), time.monotonic()
        gc.freeze()  # or every collection would walk all that has been imported
        while not fleet.over and not session.interruption.signal:
            for name, topic, message in control_socket.mail(fleet.time):
                fleet.robots[name].publish([(topic, message)])
            for topic, message in server.mail() if server else ():
                for name in fleet.robots if topic is topics.STOPS else [first.name]:  # STOP is for the whole fleet
                    fleet.robots[name].publish([(topic, message)])
            fleet.tick()
            if not told and (told := _trouble_of(recordings)):
                session.show(told)
            if speed:
                time.sleep(max(began + fleet.time / speed - time.monotonic(), 0.0))
    for analysis, recording in zip(analyses, recordings, strict=False):
        if recording.shortfall:
            analysis.shortfalls.append(recording.shortfall)
    return analyses, ""


def _trouble_of(recordings: list[Recording]) -> str:
    return next((recording.trouble for recording in recordings if recording.trouble), "")
