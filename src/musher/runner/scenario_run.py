"""`musher run`: plays a scenario in one of the simulators, and leaves a bag, a picture and a summary."""

import signal
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from musher.base.child_processes import Interruption
from musher.base.files.documents import InputError, on_disk
from musher.base.settings import Settings
from musher.bringup.file_checks import check_robots
from musher.console.access import prepare
from musher.recording.analysis.summary import UnwrittenError, leave_reports, whereabouts
from musher.recording.analysis.verdict import Verdict
from musher.runner.embedded import EmbeddedSimulator
from musher.runner.gazebo import GazeboSimulator, missing_for_gazebo
from musher.runner.simulator import Played, RunContext, Show, Simulator
from musher.sim.gazebo.startup_files import require_screen
from musher.sim.gazebo.world import read_world
from musher.sim.output_folder import make_output_folder, writing_to
from musher.sim.run_registry import Registration
from musher.sim.scenario import CheckedRobots


@dataclass(frozen=True)
class RunOptions:
    """The flags of `musher run` that no node needs to know."""

    out: Path | None
    sim: str | None
    gui: bool
    bag: bool
    speed: float | None
    console: str | None


@dataclass(frozen=True)
class FinishedRun:
    """What the command has to print, and its exit status."""

    result: dict[str, Any]
    status: int
    trouble: str
    whereabouts: str  # of the files that it left, and which it could not write


def run_scenario(settings: Settings, options: RunOptions, show: Show, note: Show) -> FinishedRun:
    """Checks every input before it starts or writes anything. `show` gets the conversation, and `note` the rest."""
    robots = check_robots(settings)
    _, scenario = robots[0]
    read_world(scenario.world)
    simulator = _choose_simulator(options, note)
    address, url = _console_address(options, simulator, stay=settings.stay)
    interruption = Interruption()
    out = make_output_folder(options.out, settings.scenario)
    robots = _set_up(robots, out, simulator.name, address)
    names = [each.name for each, _ in robots]
    with closing(Registration(simulator.name, str(out), robots=[name for name in names if name])) as registration:
        note(f"Running {on_disk(settings.scenario).stem} in {simulator.describe(registration.listing.domain)}.")
        if url:
            note(f"The console is at {url}")
        caveat = simulator.caveat(scenario.world)
        if caveat:
            note(caveat)
        played = simulator.play(robots, RunContext(out, registration, interruption, show, options.speed))
    interrupted_by = 0 if settings.stay else interruption.signal  # a run that stays is meant to end by Ctrl-C
    return _finish(played, names, out, interrupted_by, bag=options.bag)


def _choose_simulator(options: RunOptions, note: Show) -> Simulator:
    if options.sim == EmbeddedSimulator.name:
        if options.gui:
            raise InputError("--gui opens Gazebo's window, so it cannot go with --sim embedded")
        return EmbeddedSimulator(bag=options.bag)
    missing = missing_for_gazebo()
    if missing:
        if options.sim or options.gui:
            raise InputError(f"{missing}. In a checkout, ./musher prepares both; or use --sim embedded")
        note(f"{missing}, so this run falls back to the embedded simulator.")
        return EmbeddedSimulator(bag=options.bag)
    if options.gui:
        require_screen("--gui")
    if not options.bag:
        raise InputError("a Gazebo run is scored from its bag, so --no-bag needs --sim embedded")
    return GazeboSimulator(gui=options.gui)


def _console_address(options: RunOptions, simulator: Simulator, *, stay: bool) -> tuple[str, str]:
    """With its URL. Both are empty for a run with no console."""
    asked = options.console
    # A quick embedded run is over before a page could load.
    if not asked and (stay or simulator.name == GazeboSimulator.name):
        asked = "0"
    if not asked or asked == "off":
        return "", ""
    return prepare(asked)


def _set_up(robots: CheckedRobots, out: Path, sim: str, console: str) -> CheckedRobots:
    """The first robot serves the console of them all."""
    ready = []
    for settings, scenario in robots:
        ready.append((writing_to(out, replace(settings.in_simulator(sim), console=console)), scenario))
        console = ""
    return ready


def _finish(played: Played, names: list[str], out: Path, interrupted_by: int, *, bag: bool) -> FinishedRun:
    """Writes the reports. `interrupted_by` is a signal's number, or 0."""
    for analysis in played.analyses:
        if analysis.end is None and interrupted_by:
            analysis.shortfalls.append("the run was interrupted")
        elif analysis.end is None and played.trouble:
            analysis.shortfalls.append("the run broke off")
    all_written = True
    try:
        result = leave_reports(dict(zip(names, played.analyses, strict=True)), out, bag=bag)
        left = whereabouts(out, bag=bag, bag_is_whole=not result["missing_evidence"])
    except UnwrittenError as error:
        result = error.result
        left = str(error)
        all_written = False
    if interrupted_by:
        return FinishedRun(result, 128 + interrupted_by, f"Interrupted by {signal.Signals(interrupted_by).name}.", left)
    status = Verdict(result["verdict"]).exit_status
    if played.trouble or (status == 0 and not all_written):
        status = 1
    return FinishedRun(result, status, played.trouble, left)
