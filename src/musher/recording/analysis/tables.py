"""An examination for the terminal, and as CSV."""

import csv
import textwrap
from collections.abc import Iterable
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
    "guard_interventions": "The guard",
    "gate_interventions": "The gates",
    "intentions": "Intentions",
    "sensor_gaps": "Sensor gaps",
}


def table(result: dict[str, Any]) -> str:
    lines = [
        summary(result),
        f"Poses from {printable(result['pose_from'])}"
        + f"; the bag begins at {result['began']}" * bool(result["began"]),
    ]
    if driven := result["seconds_driven_by"]:
        lines.append("Driven by: " + ", ".join(f"{layer} {seconds:.1f} s" for layer, seconds in driven.items()))
    for key, title in SECTIONS.items():
        rows = result[key]
        lines += [f"\n{title}: {len(rows)}"] * bool(rows)
        for row in rows[:MAX_ROWS]:
            told = textwrap.shorten(
                f"{row['subject']}: {row['what']}{'; ' * bool(row['what'] and row['why'])}{row['why']}".rstrip(": "),
                130,
            )
            lines.append(
                f"  {row['clock'] or ''}{row['start']:8.1f} s, "
                f"for {row['end'] - row['start']:5.1f} s  {printable(told)}"
            )
        lines += [f"  and {len(rows) - MAX_ROWS} more; --csv and --json have them all"] * (len(rows) > MAX_ROWS)
    lines += ["\nLatency, ms                 count      p50      p90      p99      max"] * bool(result["latency"])
    for what, found in result["latency"].items():
        lines.append(
            f"  {printable(what):<24}{found['count']:>7}"
            + "".join(f"{1000 * found[key]:9.1f}" for key in ("p50", "p90", "p99", "max"))
        )
    if (model := result["model"])["calls"]:
        lines.append(f"\nModel: {counted(model['calls'], 'call')}, {model['failed']} failed, {model['tokens']} tokens")
    return "\n".join(lines)


def write_csv(path: Path, rows: Iterable[dict[str, Any]]) -> None:
    with whole_or_not_at_all(path) as unfinished, unfinished.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS)
        writer.writerows([_inert(row[column]) for column in COLUMNS] for row in rows)


def _inert(cell: object) -> object:
    """A spreadsheet would run text that begins like a formula."""
    if not isinstance(cell, str):
        return cell
    return "'" * cell.lstrip().startswith(("=", "+", "-", "@")) + printable(cell)
