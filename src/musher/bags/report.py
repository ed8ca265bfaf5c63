"""The summary of a run, and the files that are left beside its bag."""

import json
import sys
import textwrap
from pathlib import Path
from typing import Any

from musher.bags.analysis import Analysis
from musher.messages.text import printable


def summary(result: dict[str, Any]) -> str:
    lines = []
    for number, command in enumerate(result["commands"], start=1):
        at = f"  at ({command['pose']['x']:.2f}, {command['pose']['y']:.2f})" if command["pose"] else ""
        text = printable(textwrap.shorten(command["text"], 44, placeholder="..."))
        lines.append(f"{number:>3}. {text:<44}  {command['outcome']:<9}{at}")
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
    from musher.bags.picture import draw  # matplotlib is slow to import

    result = analysis.result(bag) | {"picture": str(out / "path.png")}
    try:
        (out / "result.json").write_text(json.dumps(result, indent=2) + "\n", "utf-8")
        (out / "summary.txt").write_text(summary(result) + "\n", "utf-8")
        draw(analysis, out / "path.png")
    except OSError as error:
        print(f"The summary and the picture cannot be written to {out}: {error.strerror}.", file=sys.stderr)
    return result
