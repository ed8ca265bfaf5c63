"""A bag's analysis for the terminal, and as CSV."""

import csv
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from musher.base.files.storage import whole_or_not_at_all
from musher.base.terminal_text import counted, printable
from musher.recording.analysis.summary import summary

MAX_ROWS = 12
COLUMNS = ("kind", "start", "end", "clock", "subject", "what", "why")
SECTIONS = {
    "harm": "Entries and collisions",
    "near_misses": "Near misses, within 0.2 m",
    "unguarded": "Not guarded",
    "guard_interventions": "The guard",
    "gate_interventions": "The gates",
    "intentions": "Intentions",
    "sensor_gaps": "Sensor gaps",
    "pose_jumps": "Jumps of the pose",
    "cross_checks": "Where the sensors contradict each other",
    "stops": "Stops",
}


def table(result: dict[str, Any]) -> str:
    """All of `analyze`'s result, with the first rows of each kind of event."""
    source = "No poses"
    if result["pose_from"]:
        source = f"Poses from {printable(result['pose_from'])}"
    if result["began"]:
        source += f"; the bag begins at {result['began']}"
    lines = [*filter(None, [window_words(result)]), summary(result), source, *motion_lines(result)]
    if driven := result["seconds_driven_by"]:
        lines.append("Driven by: " + ", ".join(f"{layer} {seconds:.1f} s" for layer, seconds in driven.items()))
    for key, title in SECTIONS.items():
        rows = result[key]
        if rows:
            lines.append(f"\n{title}: {len(rows)}")
        lines += [_event_line(row) for row in rows[:MAX_ROWS]]
        if len(rows) > MAX_ROWS:
            lines.append(f"  and {len(rows) - MAX_ROWS} more; --csv and --json have them all")
    if result["latency"]:
        lines.append("\nLatency, ms                 count      p50      p90      p99      max")
    for what, found in result["latency"].items():
        percentiles = "".join(f"{1000 * found[key]:9.1f}" for key in ("p50", "p90", "p99", "max"))
        lines.append(f"  {printable(what):<24}{found['count']:>7}{percentiles}")
    model = result["model"]
    if model["calls"]:
        lines.append(f"\nModel: {counted(model['calls'], 'call')}, {model['failed']} failed, {model['tokens']} tokens")
    if not result["recorded_by_musher"]:  # whose topics are always the same
        lines += _topic_lines(result)
    return "\n".join(lines)


def window_words(result: dict[str, Any]) -> str:
    """Says that only a part of the bag was judged, if that is so."""
    if not result["window"]:
        return ""
    return "Only the window from {:.1f} s to {:.1f} s of this bag is judged.".format(*result["window"])


def motion_lines(result: dict[str, Any]) -> list[str]:
    """How the robot moved, and how near it came to anything."""
    lines = []
    motion = result["motion"]
    if motion:
        lines.append(
            "Drove {distance:.1f} m in {seconds_moving:.1f} s, at {mean_speed:.2f} m/s on average; "
            "at most {top_speed:.2f} m/s and {top_turn_rate:.2f} rad/s".format(**motion)
        )
    nearest = result["nearest_obstacle"]
    if nearest:
        lidar = printable(nearest["topic"])
        lines.append(
            f"Nearest obstacle: {nearest['range']:.2f} m from the lidar of {lidar}, at {nearest['time']:.1f} s"
        )
    return lines


def rate_of(topic: dict[str, Any]) -> str:
    """In hertz, or a dash for a topic with one message."""
    if topic["rate"] is None:
        return "-"
    return f"{topic['rate']:.1f}"


def _topic_lines(result: dict[str, Any]) -> list[str]:
    heading = f"Topics, over {result['bag_duration']:.1f} s"
    width = max(len(heading), *(len(printable(topic["name"])) + 2 for topic in result["topics"]))
    lines = [f"\n{heading:<{width}}  messages       Hz  type"]
    for topic in result["topics"]:
        name = f"  {printable(topic['name'])}"
        lines.append(
            f"{name:<{width}}{topic['messages']:>10}{rate_of(topic):>9}  {printable(topic['type']) or 'not CDR'}"
        )
    return lines


def _event_line(row: dict[str, Any]) -> str:
    particulars = "; ".join(part for part in (row["what"], row["why"]) if part)
    told = textwrap.shorten(f"{row['subject']}: {particulars}".rstrip(": "), 130)
    return f"  {row['clock'] or ''}{row['start']:8.1f} s, for {row['end'] - row['start']:5.1f} s  {printable(told)}"


def write_csv(path: Path, rows: Sequence[dict[str, Any]]) -> None:
    """One row for each event."""
    with whole_or_not_at_all(path) as unfinished, unfinished.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        columns = (*COLUMNS, "robot") if rows and "robot" in rows[0] else COLUMNS
        writer.writerow(columns)
        writer.writerows([_inert(row[column]) for column in columns] for row in rows)


def _inert(cell: object) -> object:
    """A spreadsheet would run text that begins like a formula."""
    if not isinstance(cell, str):
        return cell
    if cell.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + printable(cell)
    return printable(cell)
