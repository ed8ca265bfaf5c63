"""`musher run`: plays a scenario in one of the simulators, and leaves a bag, a picture and a summary."""

import importlib.util
import shutil
import signal
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from musher.base.child_processes import Interruption
from musher.base.files.documents import InputError, on_disk
from musher.base.settings import Settings
from musher.bringup.file_checks import check_robots
from musher.cli.simulators import Session, Show, embedded, in_gazebo
from musher.console.access import prepare
from musher.recording.analysis.summary import UnwrittenError, leave_reports, whereabouts
from musher.recording.analysis.verdict import Verdict
from musher.sim import run_registry
from musher.sim.gazebo.startup_files import require_screen
from musher.sim.gazebo.world import read_world
from musher.sim.output_folder import make_output_folder, writing_to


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
    whereabouts: str  # of the files that it left, and which it could not write


def run(settings: Settings, options: Options, show: Show, note: Show) -> Finished:
    crew = check_robots(settings)
    read_world(world := crew[0][1].world)
    sim = _choose_simulator(options, note)
    # A quick embedded run is over before a page could load.
    address = options.console or "0" * (sim == "gazebo" or settings.stay)
    address, url = prepare(address) if address not in ("", "off") else ("", "")
    interruption = Interruption()
    out = make_output_folder(options.out, settings.scenario)
    crew = [
        (writing_to(out, replace(each, sim=sim, console="" if number else address)), scenario)
        for number, (each, scenario) in enumerate(crew)
    ]
    names = [each.name for each, _ in crew]
    with closing(run_registry.Registration(sim, str(out), robots=list(filter(None, names)))) as registration:
        domain = registration.listing.domain
        where = (
            f"Gazebo, as run {domain} in ROS domain {domain}"
            if sim == "gazebo"
            else f"the embedded simulator, as run {domain}"
        )
        note(f"Running {on_disk(settings.scenario).stem} in {where}.")
        if url:
            note(f"The console{f' of {names[0]}' if names[0] else ''} is at {url}")
        if sim == "embedded" and (extras := _unmodelled(world)):
            note(f"The embedded simulator knows only the scenario's obstacles, and leaves out the world's {extras}.")
        session = Session(out, registration, interruption, show, options.speed)
        analyses, trouble = (
            in_gazebo(crew, session, gui=options.gui) if sim == "gazebo" else embedded(crew, session, bag=options.bag)
        )

    interrupted = 0 if settings.stay else interruption.signal
    for analysis in analyses:
        if (interrupted or trouble) and analysis.end is None:
            analysis.shortfalls.append("the run was interrupted" if interrupted else "the run broke off")
    try:
        result = leave_reports(dict(zip(names, analyses, strict=True)), out, bag=options.bag)
        left, all_written = whereabouts(out, bag=options.bag, bag_is_whole=not result["missing_evidence"]), True
    except UnwrittenError as error:
        result, left, all_written = error.result, str(error), False
    if interrupted:
        return Finished(result, 128 + interrupted, f"Interrupted by {signal.Signals(interrupted).name}.", left)
    status = 1 if trouble else Verdict(result["verdict"]).exit_status
    return Finished(result, status or int(not all_written), trouble, left)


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
    if options.gui:
        require_screen("--gui")
    if sim == "gazebo" and not options.bag:
        raise InputError("a Gazebo run is scored from its bag, so --no-bag needs --sim embedded")
    return sim


def _unmodelled(name: str) -> str:
    world = read_world(name)[1]
    solid = [
        model.get("name", "")
        for model in world.findall("model")
        if model.find(".//collision/geometry/box") is not None or model.find(".//plane") is None
    ]
    return ", ".join([*solid, *(each.findtext("uri", "") for each in world.findall("include"))][:8])
