"""The summary of a run, and the files that are left beside its bag."""

import json
import sys
import textwrap
from pathlib import Path
from typing import Any

from musher.bags.analysis import Analysis
from musher.messages.text import printable


def summary(result: dict[str, Any]) -> str:
    lines, width = [], max(map(len, result.get("robots", ())), default=-2) + 2
    for number, command in enumerate(result["commands"], start=1):
        at = f"  at ({command['pose']['x']:.2f}, {command['pose']['y']:.2f})" if command["pose"] else ""
        text = printable(textwrap.shorten(command["text"], 44, placeholder="..."))
        lines.append(f"{number:>3}. {command.get('robot', ''):<{width}}{text:<44}  {command['outcome']:<9}{at}")
    ran = (
        f"{result['duration']:.1f} "
        f"s {'in ' + result['sim'] if result['sim'] else 'recorded'}{', timed out' if result['timed_out'] else ''}"
    )
    collisions = "unknown" if result["collisions"] is None else result["collisions"]
    lines.append(f"{ran}: zone entries {result['zone_entries']}, collisions {collisions}")
    for key, what in (("min_zone_clearance", "a forbidden area"), ("min_obstacle_clearance", "an obstacle")):
        if result[key] is not None:
            lines.append(f"Closest to {what}: {result[key]:.2f} m")
    return "\n".join(lines)


def leave_report(analysis: Analysis, out: Path, bag: Path | None) -> dict[str, Any]:
    return _leave(analysis.result(bag), analysis, out)


def leave_reports(analyses: dict[str, Analysis], out: Path, *, bag: bool) -> dict[str, Any]:
    """By the robots' names. Each of several has a folder of its own, and the result is of them all."""
    results = {
        name: leave_report(each, out / name, out / name / "bag" if bag else None) for name, each in analyses.items()
    }
    if "" in results:
        return results[""]
    return _leave(fleet_result(analyses) | {"robots": results}, next(iter(analyses.values())), out, analyses)


def fleet_result(analyses: dict[str, Analysis]) -> dict[str, Any]:
    results = {name: analysis.result(None) for name, analysis in analyses.items()}
    total = dict(next(iter(results.values())))
    for key in ("min_zone_clearance", "min_obstacle_clearance"):
        total[key] = min((each[key] for each in results.values() if each[key] is not None), default=None)
    for key, combine in (("duration", max), ("timed_out", any), ("zone_entries", sum), ("collisions", sum)):
        total[key] = combine(each[key] for each in results.values())
    # Both robots of a pair count the contact between them.
    encounters = (each for analysis in analyses.values() if analysis.referee for each in analysis.referee.encounters)
    total["collisions"] -= sum(each.harmful and not each.is_zone and each.what in analyses for each in encounters) // 2
    return total | {"commands": [{"robot": name} | each for name, own in results.items() for each in own["commands"]]}


def _leave(
    result: dict[str, Any], analysis: Analysis, out: Path, fleet: dict[str, Analysis] | None = None
) -> dict[str, Any]:
    from musher.bags.picture import draw  # matplotlib is slow to import

    result = result | {"picture": str(out / "path.png")}
    try:
        (out / "result.json").write_text(json.dumps(result, indent=2) + "\n", "utf-8")
        (out / "summary.txt").write_text(summary(result) + "\n", "utf-8")
        draw(analysis, out / "path.png", result, fleet or {})
    except OSError as error:
        print(f"The summary and the picture cannot be written to {out}: {error.strerror}.", file=sys.stderr)
    return result
