"""The commands that read bags. None needs ROS, and none changes the bag."""

import json
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from musher.base.files.documents import Documents, InputError
from musher.base.messages.world import Pose2D
from musher.base.terminal_text import counted, printable
from musher.cli.options import Json, app, note, show

if TYPE_CHECKING:
    from musher.explain.history import Clock
    from musher.recording.analysis.bag_analysis import BagAnalysis
    from musher.recording.bag.reader import BagReader

Bag = Annotated[Path, typer.Argument(help="A bag's folder or one of its files, or the output folder of a run.")]
From = Annotated[str, typer.Option("--from", metavar="TIME", help="Seconds into the bag, or a time such as 14:32.")]
To = Annotated[str, typer.Option("--to", metavar="TIME", help="The same.")]
Zone = Annotated[str, typer.Option("--timezone", help="Such as Europe/Oslo or +02:00; by default the robot's.")]
Within = Annotated[str | None, typer.Option("--namespace", help="Which robot, if the bag holds several.")]
SiteFile = Annotated[str, typer.Option("--site", help="A site file, in the place of the bag's.")]
Profile = Annotated[str, typer.Option("--robot", help="The profile, for a bag that is not Musher's.")]
PoseTopic = Annotated[str | None, typer.Option("--pose", metavar="TOPIC", help="The pose's topic, if in doubt.")]
Start = Annotated[str, typer.Option("--start", metavar="X,Y,YAW", help="Where the first pose is in the map.")]


@app.command()
def analyze(
    bag: Bag,
    site: SiteFile = "",
    start: From = "",
    end: To = "",
    html: Annotated[Path | None, typer.Option(help="Write one page with the map and the timelines.")] = None,
    csv: Annotated[Path | None, typer.Option(help="Write every event as a row.")] = None,
    robot: Profile = "husky_a200",
    pose: PoseTopic = None,
    start_pose: Start = "",
    zone: Zone = "",
    namespace: Within = None,
    as_json: Json = False,
) -> None:
    """Say what happened, and why. With --site, audit any robot's bag against the zones."""
    from musher.recording.analysis import tables

    with _saying_if_there_is_no_verdict(as_json), _reading(bag, namespace) as reader:
        for target in filter(None, (html, csv)):
            _check_target(target, reader)
        examined = _examine(reader, site, robot, start, end, pose, start_pose, zone)
    result = examined.result()
    for warning in result["warnings"]:
        if warning not in result["missing_evidence"]:  # which the result itself names
            note(f"Warning: {printable(warning)}.")
    all_written = True
    if csv:
        all_written &= _written(csv, lambda: tables.write_csv(csv, map(examined.told, examined.spans)))
    if html:
        from musher.base.files.storage import write_whole
        from musher.console.report import report_page

        all_written &= _written(html, lambda: write_whole(html, report_page(examined)))
    show(json.dumps(result, indent=2) if as_json else tables.table(result))
    raise typer.Exit(examined.analysis.verdict.exit_status or int(not all_written))


@app.command()
def ask(
    bag: Bag,
    question: Annotated[list[str], typer.Argument(help='Such as "why did you stop at 14:32?"')],
    zone: Zone = "",
    namespace: Within = None,
    as_json: Json = False,
) -> None:
    """Ask a bag what the robot did, and why."""
    from musher.recording.analysis import questions, times

    with _reading(bag, namespace) as reader:
        answer = questions.ask(reader, times.clock_of(reader, zone), " ".join(question))
    for warning in reader.storage.warnings:
        note(f"Warning: {printable(warning)}.")
    lines = [printable(answer.text), *(f"  evidence: {printable(each)}" for each in answer.evidence)]
    show(json.dumps(asdict(answer), indent=2) if as_json else "\n".join(lines))


@app.command()
def cut(
    bag: Bag,
    start: From = "",
    end: To = "",
    out: Annotated[Path | None, typer.Option(help="A new folder for the small bag.")] = None,
    scenario: Annotated[Path | None, typer.Option(help="A new scenario file that sets the scene again.")] = None,
    site: SiteFile = "",
    pose: PoseTopic = None,
    start_pose: Start = "",
    zone: Zone = "",
    namespace: Within = None,
) -> None:
    """Cut an incident out, as a small bag or as a scenario to try fixes on."""
    from musher.recording.analysis import incidents, times

    if not (out or scenario):
        raise InputError("give --out for a bag, --scenario for a scenario file, or both")

    def write_scenario(path: Path) -> None:
        examined = _examine(reader, site, "husky_a200", start, end, pose, start_pose, zone)
        for warning in incidents.write_scenario(reader, examined, path):
            note(f"Warning: {printable(warning)}.")
        show(f"The scenario is in {path}.")

    def write_bag(folder: Path) -> None:
        clock = times.clock_of(reader, zone)
        show(f"{incidents.cut_bag(reader, clock, *_window(clock, start, end), folder)} messages are in {folder}.")

    all_written = True
    with _reading(bag, namespace) as reader:
        if scenario:
            _check_target(scenario, reader)
            all_written &= _written(scenario, lambda: write_scenario(scenario))
        if out:
            all_written &= _written(out, lambda: write_bag(out))
    for flaw in reader.flaws():
        note(f"Warning: {printable(flaw.cause)}.")
    raise typer.Exit(int(not all_written))


@app.command()
def replay(
    bag: Bag,
    agent: Annotated[str, typer.Option(help="What if the agent had run this program?")] = "",
    gates: Annotated[str, typer.Option(help="What if these had been the gates?")] = "",
    site: Annotated[str, typer.Option(help="What if this had been the site?")] = "",
    _: Annotated[bool, typer.Option("--run-plugins", help="Changes nothing: replay runs no plugin.")] = False,
    namespace: Within = None,
    as_json: Json = False,
) -> None:
    """Decide again from a bag's recorded inputs, and compare with what was decided then."""
    from musher.recording.analysis.verdict import verdict_keys, verdict_lines
    from musher.recording.replay.replay import replay as replay_bag
    from musher.recording.replay.what_if import NO_EVIDENCE, what_if

    given = (("agent", agent, "agents"), ("gates", gates, "gates"), ("site", site, "sites"))
    changes = {key: Documents().locate(name, kind) for key, name, kind in given if name}
    with _saying_if_there_is_no_verdict(as_json):
        outcome = what_if(bag, changes, namespace=namespace) if changes else replay_bag(bag, namespace=namespace)
    verdict = verdict_keys(outcome.verdict, outcome.gaps)
    caveat = NO_EVIDENCE if changes and outcome.differences else ""
    if as_json:
        show(json.dumps(asdict(outcome) | {"note": caveat} | verdict, indent=2))
    else:
        for each in outcome.first_differences:
            show(
                f"{each.node} first differs at {each.time:.2f} s:\n  "
                f"then {printable(each.recorded)}\n  now  {printable(each.replayed)}"
                + f"\n  why  {printable(each.why)}"
                * bool(each.why)
            )
        show(
            caveat
            or (
                f"{counted(outcome.decisions, 'decision')} of {counted(len(outcome.nodes), 'node')} "
                f"replayed: {counted(outcome.differences, 'difference')}"
            )
        )
        if outcome.incomplete:
            show(_left_out(outcome.incomplete, outcome.nodes))
        for line in verdict_lines(verdict):
            show(line)
    raise typer.Exit(outcome.verdict.exit_status)


@contextmanager
def _saying_if_there_is_no_verdict(as_json: bool) -> Iterator[None]:
    """For a bag of which too little is left to give any result."""
    from musher.recording.analysis.verdict import NoVerdictError, Verdict, verdict_keys, verdict_lines

    try:
        yield
    except NoVerdictError as error:
        verdict = verdict_keys(Verdict.NONE, error.shortfalls)
        show(json.dumps(verdict, indent=2) if as_json else "\n".join(verdict_lines(verdict)))
        raise typer.Exit(Verdict.NONE.exit_status) from None


def _written(target: Path, write: Callable[[], object]) -> bool:
    """Says so if it could not be written, and lets the command go on with the rest."""
    try:
        write()
    except OSError as error:
        note(f"{target} was not written: {error.strerror}.")
        return False
    return True


def _left_out(incomplete: list[str], steps: dict[str, int]) -> str:
    """A node's first step only starts it."""
    kinds = {
        "Not replayed": [node for node in incomplete if steps.get(node, 0) <= 1],
        "Replayed only in part": [node for node in incomplete if steps.get(node, 0) > 1],
    }
    return " ".join(f"{kind}: {', '.join(nodes)}." for kind, nodes in kinds.items() if nodes)


@app.command()
def console(
    bag: Bag,
    address: Annotated[str, typer.Option("--port", metavar="[HOST:]PORT", help="By default a free one.")] = "0",
    zone: Zone = "",
    namespace: Within = None,
) -> None:
    """Serve the console over a recording, until Ctrl-C."""
    import signal

    from musher.console.access import prepare
    from musher.console.console_state import ConsoleState
    from musher.console.server import ConsoleServer
    from musher.recording.analysis.times import clock_of

    with _reading(bag, namespace) as reader:
        console_state = ConsoleState.of_bag(reader, clock_of(reader, zone).utc_offset)
    address, url = prepare(address)
    with closing(ConsoleServer(console_state, address)):
        show(f"The console is at {url}")
        signal.pause()


@contextmanager
def _reading(path: Path, namespace: str | None) -> "Iterator[BagReader]":
    """Shows progress: as a bar at a terminal, and elsewhere as a line every few seconds."""
    from time import monotonic

    from musher.recording.bag.reader import BagReader

    reader, shown_at, is_terminal = BagReader(path, namespace), [monotonic()], sys.stderr.isatty()

    def progress(share: float) -> None:
        if monotonic() - shown_at[0] > (0.2 if is_terminal else 3.0):
            shown_at[0], line = monotonic(), f"Reading [{'#' * round(30 * min(share, 1)):<30}] {min(share, 1):4.0%}"
            print(line, end="\r" if is_terminal else "\n", file=sys.stderr, flush=True)

    reader.storage.on_progress = progress
    try:
        yield reader
    finally:
        print("\x1b[K" * is_terminal, end="", file=sys.stderr)


def _window(clock: "Clock", start: str, end: str) -> tuple[float, float]:
    from musher.recording.analysis import times

    first, last = times.moment(start, clock) if start else -math.inf, times.moment(end, clock) if end else math.inf
    if first >= last:
        raise InputError("--from must be earlier than --to")
    return first, last


def _examine(
    reader: "BagReader", site: str, robot: str, start: str, end: str, pose: str | None, start_pose: str, zone: str
) -> "BagAnalysis":
    from musher.base.robot_profile_file import load_robot
    from musher.recording.analysis import times
    from musher.recording.analysis.bag_analysis import BagAnalysis, Request
    from musher.site.site_file import load_site

    try:
        numbers = [float(each) for each in start_pose.replace(",", " ").split()]
        if start_pose and (len(numbers) != 3 or not math.isfinite(sum(numbers))):
            raise ValueError
    except ValueError:
        raise InputError("--start takes X,Y,YAW in metres and radians, such as 2,-1,1.57") from None
    documents, clock = Documents(), times.clock_of(reader, zone)
    request = Request(
        load_robot(documents.locate(robot, "robots"), documents),
        load_site(documents.locate(site, "sites"), documents) if site else None,
        *_window(clock, start, end),
        pose,
        Pose2D(*numbers) if numbers else None,
    )
    return BagAnalysis(reader, clock, request)


def _check_target(target: Path, reader: "BagReader") -> None:
    if target.name == "metadata.yaml" or (
        target.exists() and any(target.samefile(each) for each in reader.storage.paths)
    ):
        raise InputError("this is a file of the bag, which is never changed", str(target))
    if target.is_dir():
        raise InputError("this is a folder; name a file", str(target))
    target.absolute().parent.mkdir(parents=True, exist_ok=True)
