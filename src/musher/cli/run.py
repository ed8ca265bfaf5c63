"""`musher run`: plays a scenario in one of the simulators, and leaves a bag, a picture and a summary."""

import gc
import importlib.util
import os
import shutil
import signal
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from musher.bags.analysis import Analysis
from musher.bags.recording import Recording, make_readable
from musher.console.access import prepare
from musher.messages import topics
from musher.messages.topics import Topic
from musher.sim import registry
from musher.sim.embedded import EmbeddedRun
from musher.sim.graph import simulation_nodes
from musher.sim.output import make_output_folder, writing_to
from musher.sim.processes import Interruption
from musher.sim.staging import stage
from musher.sim.supervisor import RunError, Supervisor
from musher.sim.switchboard import Switchboard
from musher.sim.transcript import line_for
from musher.sim.world import read_world
from musher.system.checking import check_scenario
from musher.system.graph import recorded_topics
from musher.system.lockstep import Observer
from musher.system.scenario import Scenario
from musher.system.settings import Settings
from musher.world.documents import Documents, InputError, on_disk
from musher.world.robot_file import load_robot

Show = Callable[[str], None]


@dataclass(frozen=True)
class Options:
    out: Path | None
    sim: str | None
    gui: bool
    bag: bool
    speed: float | None
    console: str | None


@dataclass(frozen=True)
class Finished:
    result: dict[str, Any]
    status: int
    trouble: str


def run(settings: Settings, options: Options, show: Show, note: Show) -> Finished:
    settings, scenario = check_scenario(settings)
    read_world(scenario.world)
    settings = replace(settings, sim=_choose_simulator(options, note))
    # A quick embedded run is over before a page could load.
    address, url = options.console or "0" * (settings.sim == "gazebo" or settings.stay), ""
    if address not in ("", "off"):
        address, url = prepare(address)
        settings = replace(settings, console=address)
    interruption = Interruption()
    out = make_output_folder(options.out, settings.scenario)
    settings, trouble = writing_to(out, settings), ""
    with closing(registry.Registration(settings.sim, str(out))) as registration:
        domain = registration.listing.domain
        where = (
            f"Gazebo, as run {domain} in ROS domain {domain}"
            if settings.sim == "gazebo"
            else f"the embedded simulator, as run {domain}"
        )
        note(f"Running {on_disk(settings.scenario).stem} in {where}.")
        if url:
            note(f"The console is at {url}")
        if settings.sim == "gazebo":
            trouble = _run_gazebo(settings, scenario, options, registration, interruption, show)
            analysis = Analysis.of_bag(out / "bag")
            if not (trouble or analysis.end or interruption.signal):
                trouble = "The recording stopped early, so the run cannot be scored to its end."
        else:
            if extras := _unmodelled(scenario):
                note(
                    f"The embedded simulator knows only the scenario's obstacles, and leaves out the world's {extras}."
                )
            analysis, trouble = _run_embedded(settings, scenario, options, registration, interruption, show)

    from musher.bags.report import leave_report  # matplotlib is slow to import, and is not needed until now

    result = leave_report(analysis, out, out / "bag" if options.bag else None)
    if interruption.signal and not settings.stay:
        return Finished(
            result, 128 + interruption.signal, f"Interrupted by {signal.Signals(interruption.signal).name}."
        )
    return Finished(result, 1 if trouble or not analysis.passed else 0, trouble)


def missing_for_gazebo() -> str:
    if not shutil.which("gz"):
        return "Gazebo is not installed"
    for module, lack in (
        ("rclpy", "ROS 2 is not installed, or not sourced"),
        ("musher_ros", "musher_ros is not built, or not sourced"),
    ):
        if not importlib.util.find_spec(module):
            return lack
    return ""


def _choose_simulator(options: Options, note: Show) -> str:
    sim = options.sim or "gazebo"
    if sim == "gazebo" and (missing := missing_for_gazebo()):
        if options.sim or options.gui:
            raise InputError(f"{missing}. In a checkout, ./musher prepares both; or use --sim embedded")
        note(f"{missing}, so this run falls back to the embedded simulator.")
        sim = "embedded"
    if sim == "embedded" and options.gui:
        raise InputError("--gui opens Gazebo's window, so it cannot go with --sim embedded")
    if options.gui and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise InputError("--gui needs a screen, but neither DISPLAY nor WAYLAND_DISPLAY is set")
    if sim == "gazebo" and not options.bag:
        raise InputError("a Gazebo run is scored from its bag, so --no-bag needs --sim embedded")
    return sim


def _unmodelled(scenario: Scenario) -> str:
    world = read_world(scenario.world)[1]
    solid = [
        model.get("name", "")
        for model in world.findall("model")
        if model.find(".//collision/geometry/box") is not None or model.find(".//plane") is None
    ]
    return ", ".join([*solid, *(each.findtext("uri", "") for each in world.findall("include"))][:8])


def _run_gazebo(
    settings: Settings,
    scenario: Scenario,
    options: Options,
    registration: registry.Registration,
    interruption: Interruption,
    show: Show,
) -> str:
    def keep_going() -> bool:
        list(registration.requests())  # callers only learn the domain here, and then speak ROS
        return not interruption.signal

    staged, out = stage(settings, scenario, options.speed or 1.0), Path(settings.out)
    try:
        Supervisor(staged, out, registration.listing.domain, settings.seed).run(
            gui=options.gui, show=show, keep_going=keep_going
        )
    except RunError as error:
        return f"The run ended because {error}"
    finally:
        make_readable(out / "bag", staged.nodes[-1].reads)
    return ""


def _run_embedded(
    settings: Settings,
    scenario: Scenario,
    options: Options,
    registration: registry.Registration,
    interruption: Interruption,
    show: Show,
) -> tuple[Analysis, str]:
    analysis = Analysis()
    switchboard = Switchboard(registration)

    def converse(topic: Topic[Any], message: Any) -> None:
        if topic in (topics.UTTERANCES, topics.REPLIES, topics.FAULTS, topics.DECISIONS) and (
            line := line_for(message, message.time)
        ):
            show(line)

    observers: list[Observer] = [analysis.see, converse, switchboard.see]
    recording = None
    if options.bag:
        recorded = recorded_topics(simulation_nodes(settings, scenario))
        recording = Recording(Path(settings.out) / "bag", recorded, load_robot(settings.robot, Documents()))
        observers.append(recording.add)
    server = None
    if settings.console:
        from musher.console.board import Board
        from musher.console.server import ConsoleServer

        server = ConsoleServer(board := Board(live=True), settings.console)
        observers.append(board.see_safely)
    told = ""
    speed = options.speed or (1.0 if settings.stay or server else 0.0)
    try:
        simulation, began = EmbeddedRun(settings, observers, record_steps=options.bag), time.monotonic()
        gc.freeze()  # or every collection would walk all that has been imported
        while not simulation.over and not interruption.signal:
            simulation.publish(switchboard.mail(simulation.time) + (server.mail() if server else []))
            simulation.tick()
            if recording and recording.trouble != told:
                show(told := recording.trouble)
            if speed:
                time.sleep(max(began + simulation.time / speed - time.monotonic(), 0.0))
    finally:
        if server:
            server.close()
        if recording:
            recording.close()
    return analysis, recording.trouble if recording else ""
