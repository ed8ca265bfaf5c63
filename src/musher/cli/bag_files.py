"""What the commands that read bags share: opening a bag, the flags that select from it, and writing beside it."""

import json
import math
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from musher.base.files.documents import Documents, InputError
from musher.base.messages.world import Pose2D
from musher.cli.options import note, show

if TYPE_CHECKING:
    from musher.explain.clock import Clock
    from musher.recording.analysis.bag_analysis import BagAnalysis
    from musher.recording.bag.reader import BagReader


class _ProgressBar:
    """A bar at a terminal, and elsewhere a line every few seconds."""

    def __init__(self) -> None:
        self._is_terminal = sys.stderr.isatty()
        self._period = 0.2 if self._is_terminal else 3.0
        self._shown_at = time.monotonic()

    def update(self, share: float) -> None:
        """`share` is how much has been read, from 0 to 1."""
        if time.monotonic() - self._shown_at <= self._period:
            return
        self._shown_at = time.monotonic()
        share = min(share, 1)
        line = f"Reading [{'#' * round(30 * share):<30}] {share:4.0%}"
        print(line, end="\r" if self._is_terminal else "\n", file=sys.stderr, flush=True)

    def erase(self) -> None:
        """Leaves a terminal's line clear for what follows."""
        if self._is_terminal:
            print("\x1b[K", end="", file=sys.stderr)


@contextmanager
def reading(path: Path, namespace: str | None) -> "Iterator[BagReader]":
    """Opens a bag, and shows the progress of reading it."""
    from musher.recording.bag.reader import BagReader

    reader = BagReader(path, namespace)
    bar = _ProgressBar()
    reader.storage.on_progress = bar.update
    try:
        yield reader
    finally:
        bar.erase()


@contextmanager
def reading_all(path: Path, namespace: str | None) -> "Iterator[dict[str, BagReader]]":
    """The same for each robot of a recording, by name."""
    from musher.recording.bag.robots import readers_of

    readers = readers_of(path, namespace)
    bar = _ProgressBar()
    for reader in readers.values():
        reader.storage.on_progress = bar.update
    try:
        yield readers
    finally:
        bar.erase()


def time_window(clock: "Clock", start: str, end: str) -> tuple[float, float]:
    """The times that `--from` and `--to` mean."""
    from musher.recording.analysis import times

    first = times.moment(start, clock) if start else -math.inf
    last = times.moment(end, clock) if end else math.inf
    if first >= last:
        raise InputError("--from must be earlier than --to")
    return first, last


def analyse(
    reader: "BagReader",
    site: str,
    robot: str,
    start: str,
    end: str,
    pose: str | None,
    start_pose: str,
    zone: str,
    fleet: "Sequence[BagReader]" = (),
) -> "BagAnalysis":
    """Analyses a bag as the flags ask. With the `fleet` that it is of, its seconds count as all of theirs do."""
    from musher.base.robot_profile_file import load_robot
    from musher.recording.analysis import times
    from musher.recording.analysis.bag_analysis import BagAnalysis
    from musher.recording.analysis.request import Request
    from musher.site.site_file import load_site

    first_pose = _start_pose(start_pose)
    documents = Documents()
    clock = times.clock_of_all(fleet or [reader], zone)
    request = Request(
        load_robot(documents.locate(robot, "robots"), documents),
        load_site(documents.locate(site, "sites"), documents) if site else None,
        *time_window(clock, start, end),
        pose,
        first_pose,
    )
    return BagAnalysis(reader, clock, request)


def check_target(target: Path, reader: "BagReader") -> None:
    """Refuses to write over the bag or a folder, and makes the folder that the file goes into."""
    is_of_the_bag = target.exists() and any(target.samefile(each) for each in reader.storage.paths)
    if is_of_the_bag or target.name == "metadata.yaml":
        raise InputError("this is a file of the bag, which is never changed", str(target))
    if target.is_dir():
        raise InputError("this is a folder; name a file", str(target))
    target.absolute().parent.mkdir(parents=True, exist_ok=True)


@contextmanager
def reporting_no_verdict(as_json: bool) -> Iterator[None]:
    """For a bag of which too little is left to give any result."""
    from musher.recording.analysis.verdict import NoVerdictError, Verdict, verdict_keys, verdict_lines

    try:
        yield
    except NoVerdictError as error:
        verdict = verdict_keys(Verdict.NONE, error.shortfalls)
        if as_json:
            show(json.dumps(verdict, indent=2))
        else:
            show("\n".join(verdict_lines(verdict)))
        raise typer.Exit(Verdict.NONE.exit_status) from None


def try_to_write(target: Path, write: Callable[[], object]) -> bool:
    """Says so if it could not be written, and lets the command go on with the rest."""
    try:
        write()
    except OSError as error:
        note(f"{target} was not written: {error.strerror}.")
        return False
    return True


def _start_pose(text: str) -> Pose2D | None:
    if not text:
        return None
    try:
        x, y, yaw = map(float, text.replace(",", " ").split())
        if math.isfinite(x + y + yaw):
            return Pose2D(x, y, yaw)
    except ValueError:
        pass
    raise InputError("--start takes X,Y,YAW in metres and radians, such as 2,-1,1.57")
