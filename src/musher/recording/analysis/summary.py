"""The summary of a run, and the files that are left beside its bag."""

import json
import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from musher.base.files.storage import whole_or_not_at_all
from musher.base.terminal_text import counted, printable
from musher.recording.analysis.rule_metrics import BreachKind
from musher.recording.analysis.run_result import UNFINISHED, Analysis
from musher.recording.analysis.verdict import verdict_keys, verdict_lines, verdict_on
from musher.recording.picture_files import described, save_picture


class UnwrittenError(OSError):
    """Some of a report's files could not be written. The text says which were, and which were not."""

    def __init__(self, result: dict[str, Any], account: str) -> None:
        super().__init__(account)
        self.result = result


def summary(result: dict[str, Any]) -> str:
    """A line for each command, and the run's totals."""
    lines, width = [], max(map(len, result.get("robots", ())), default=-2) + 2
    for number, command in enumerate(result["commands"], start=1):
        at = f"  at ({command['pose']['x']:.2f}, {command['pose']['y']:.2f})" if command["pose"] else ""
        text = printable(textwrap.shorten(command["text"], 44, placeholder="..."))
        outcome = "cut off" if command["reply"] == UNFINISHED else command["outcome"]
        lines.append(f"{number:>3}. {command.get('robot', ''):<{width}}{text:<44}  {outcome:<9}{at}")
    where = f"in {result['sim']}" if result["sim"] else "recorded"
    ran = f"{result['duration']:.1f} s {where}"
    if result["timed_out"]:
        ran += ", timed out"
    collisions = "unknown" if result["collisions"] is None else result["collisions"]
    entries = "not judged" if result["zone_entries"] is None else result["zone_entries"]
    lines.append(f"{ran}: zone entries {entries}, collisions {collisions}")
    broken = [f"{kind.replace('_', ' ')} {result[kind]}" for kind in BreachKind if result.get(kind)]
    if broken:
        lines.append(f"Rules broken: {', '.join(broken)}")
    for key, what in (("min_zone_clearance", "a forbidden area"), ("min_obstacle_clearance", "an obstacle")):
        if result[key] is not None:
            lines.append(f"Closest to {what}: {result[key]:.2f} m")
    files = [each["file"] for each in result.get("pictures", ()) if each["file"]]
    if files:
        lines.append(f"{counted(len(files), 'picture')} from the camera: {Path(files[0]).parent}")
    return "\n".join([*lines, *verdict_lines(result)])


def leave_report(analysis: Analysis, out: Path, bag: Path | None) -> dict[str, Any]:
    """Writes the picture, the result and the summary, each whole or not at all. May raise UnwrittenError."""
    return _leave(analysis.result(bag), analysis, out)


def leave_reports(analyses: dict[str, Analysis], out: Path, *, bag: bool) -> dict[str, Any]:
    """By the robots' names. Each of several has a folder of its own, and the result is of them all."""
    if "" in analyses:
        return leave_report(analyses[""], out, out / "bag" if bag else None)
    results, accounts = {}, []
    for name, analysis in analyses.items():
        try:
            results[name] = leave_report(analysis, out / name, out / name / "bag" if bag else None)
        except UnwrittenError as error:
            results[name] = error.result
            accounts.append(str(error))
    return _leave(fleet_result(analyses) | {"robots": results}, next(iter(analyses.values())), out, analyses, accounts)


def fleet_result(analyses: dict[str, Analysis]) -> dict[str, Any]:
    """The result of several robots as one."""
    results = {name: analysis.result(None) for name, analysis in analyses.items()}
    total = dict(next(iter(results.values())))
    for key in ("min_zone_clearance", "min_obstacle_clearance"):
        total[key] = min((each[key] for each in results.values() if each[key] is not None), default=None)
    for key, combine in (("duration", max), ("timed_out", any), ("zone_entries", sum), ("collisions", sum)):
        total[key] = combine(each[key] for each in results.values())
    total["pictures"] = [{"robot": name} | each for name, own in results.items() for each in own["pictures"]]
    total |= {str(kind): sum(each[kind] for each in results.values()) for kind in BreachKind}
    # Both robots of a pair count the contact between them.
    encounters = (
        each for analysis in analyses.values() if analysis.safety_metrics for each in analysis.safety_metrics.encounters
    )
    total["collisions"] -= sum(each.harmful and not each.is_zone and each.what in analyses for each in encounters) // 2
    shortfalls = [f"{name}: {each}" for name, analysis in analyses.items() for each in analysis.shortfalls]
    failed = not all(analysis.passed for analysis in analyses.values())
    total |= verdict_keys(verdict_on(failed=failed, shortfalls=shortfalls), shortfalls)
    return total | {"commands": [{"robot": name} | each for name, own in results.items() for each in own["commands"]]}


def _leave(
    result: dict[str, Any],
    analysis: Analysis,
    out: Path,
    fleet: dict[str, Analysis] | None = None,
    earlier: Sequence[str] = (),
) -> dict[str, Any]:
    """`earlier` tells of other folders in which files could not be written."""
    from musher.recording.analysis.path_picture import draw  # matplotlib is slow to import

    written: list[str] = []
    unwritten: dict[str, str | None] = {}

    def attempt(name: str, write: Callable[[Path], object]) -> None:
        try:
            with whole_or_not_at_all(out / name) as unfinished:
                write(unfinished)
            written.append(name)
        except OSError as error:
            unwritten[name] = error.strerror

    if analysis.pictures and not fleet:
        try:
            saved = [described(each, save_picture(each, out / "pictures")) for each in analysis.pictures]
            result = result | {"pictures": saved}
        except OSError as error:
            unwritten["pictures"] = error.strerror
    # The path's picture comes first, so that the result names it only if it is there.
    attempt("path.png", lambda path: draw(analysis, path, result, fleet or {}))
    result = result | {"picture": str(out / "path.png") if written else None}
    attempt("result.json", lambda path: path.write_text(json.dumps(result, indent=2) + "\n", "utf-8"))
    attempt("summary.txt", lambda path: path.write_text(summary(result) + "\n", "utf-8"))
    if not (unwritten or earlier):
        return result
    account = f"Written to {out}: {', '.join(written) or 'no report'}."
    if unwritten:
        account += f" Not written: {', '.join(unwritten)} ({next(iter(unwritten.values()))})."
    raise UnwrittenError(result, "\n".join([*earlier, account]))


def whereabouts(out: Path, *, bag: bool, bag_is_whole: bool) -> str:
    """Says where a report is, once all of it has been written."""
    if not bag:
        return f"The picture and summary are in {out}"
    if bag_is_whole:
        return f"The bag, picture and summary are in {out}"
    return f"The picture, the summary and an incomplete bag are in {out}"
