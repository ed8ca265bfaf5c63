"""One self-contained page about a recording: the verdict, what went wrong, and then all the rest."""

import base64
import hashlib
import json
from collections.abc import Iterable, Sequence
from html import escape
from string import Template
from typing import Any

from musher.base.messages.world import Site
from musher.console.drawing import drawn_robot, drawn_site, drawn_track, drawn_truth
from musher.console.static_files import static
from musher.explain.scene_words import viewpoint
from musher.recording.analysis.bag_analysis import BagAnalysis
from musher.recording.analysis.bag_result import result_of
from musher.recording.analysis.fleet_analysis import Analyses, told_incidents, told_spans, verdict_of
from musher.recording.analysis.incidents import tally
from musher.recording.analysis.rule_metrics import BreachKind
from musher.recording.analysis.tables import SECTIONS, rate_of, window_words
from musher.recording.analysis.verdict import Verdict

MAX_ROWS = 500
MAX_PICTURES = 100
_VERDICTS = {Verdict.PASSED: "Passed", Verdict.FAILED: "Failed", Verdict.NONE: "No verdict"}


def report_page(examined: Analyses) -> str:
    """The HTML of `musher analyze --html`, which loads nothing else."""
    results = {name: result_of(each) for name, each in examined.items()}
    first = next(iter(results.values()))
    script = "".join(map(static, ("draw.js", "map_view.js", "timeline.js", "incidents.js", "report.js")))
    # The policy lets this one script run, so that no text from a bag could become another.
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    folders = first["bag"].split("/")
    title = "/".join(folders[-2:]) if "" in results else ", ".join(results)
    if first["began"]:
        title += f", from {first['began']}"
    return Template(static("report.html")).substitute(
        title=escape(title),
        hash=f"'sha256-{digest}'",
        style=static("style.css") + static("report.css"),
        verdict=_verdict(examined, results),
        figures="".join(_figures(name, result) for name, result in results.items()),
        tables="".join(_heading(name) + _pictures(examined[name]) + _tables(each) for name, each in results.items()),
        data=json.dumps(_drawn(examined, is_ours=first["recorded_by_musher"])).replace("<", "\\u003c"),
        script=script,
    )


def _verdict(examined: Analyses, results: dict[str, dict[str, Any]]) -> str:
    verdict = verdict_of(examined)
    first = next(iter(results.values()))
    word = _VERDICTS[verdict]
    if verdict is Verdict.PASSED and first["zone_entries"] is None:
        word = "Not judged"
    found = ", ".join(tally(incident for each in examined.values() for incident in each.incidents)) or "no incident"
    warnings = [f"{name}: {each}" if name else each for name, result in results.items() for each in result["warnings"]]
    notes = "".join(f"<p>{escape(each)}</p>" for each in (window_words(first), *warnings) if each)
    return f'<section id="verdict" class="wide {verdict}"><b>{word}</b> <span>{found}</span>{notes}</section>'


def _heading(name: str) -> str:
    return f'<h1 class="wide">{escape(name)}</h1>' if name else ""


def _drawn(examined: Analyses, *, is_ours: bool) -> dict[str, Any]:
    first = next(iter(examined.values()))
    began = first.clock.began
    return {
        "ours": is_ours,
        "start": round(min(each.start for each in examined.values()) - began, 2),
        "end": round(max(each.end for each in examined.values()) - began, 2),
        "site": drawn_site(first.analysis.site or Site()),
        "robots": [
            {"name": name, "track": drawn_track(each.tracks.own, began), **drawn_robot(each.robot)}
            for name, each in examined.items()
        ],
        "truth": drawn_truth(first, list(examined)),
        "spans": told_spans(examined),
        "incidents": told_incidents(examined),
    }


def _figures(name: str, result: dict[str, Any]) -> str:
    collisions = result["collisions"]
    if collisions is None:
        collisions = "unknown"
    clearance = "no zones"
    if result["min_zone_clearance"] is not None:
        clearance = f"{result['min_zone_clearance']:.2f} m"
    figures = {
        "long": f"{result['duration']:.0f} s",
        "zone entries": result["zone_entries"],
        "collisions": collisions,
        "closest to a zone": clearance,
        "near misses": len(result["near_misses"]),
        "times that the guard stepped in": len(result["guard_interventions"]),
        "model calls": result["model"]["calls"],
    }
    if result["zone_entries"] is None:  # with no site, nothing was judged and no guard was tried
        figures = {"long": figures["long"], "zone entries": "not judged"}
    if not result["recorded_by_musher"]:
        figures.pop("model calls", None)
        figures |= _observed(result)
    alarms = [label for label, key in (("zone entries", "zone_entries"), ("collisions", "collisions")) if result[key]]
    broken = {kind.replace("_", " "): result[kind] for kind in BreachKind if result[kind]}
    figures |= broken
    alarms += broken
    parts = []
    for label, value in figures.items():
        style = "alarm" if label in alarms else ""
        parts.append(f'<div class="{style}"><b>{value}</b>{label}</div>')
    return f'<section class="wide figures">{_heading(name)}{"".join(parts)}</section>'


def _observed(result: dict[str, Any]) -> dict[str, str]:
    figures = {}
    motion = result["motion"]
    if motion:
        figures["driven"] = f"{motion['distance']:.1f} m"
        figures["top speed"] = f"{motion['top_speed']:.2f} m/s"
    nearest = result["nearest_obstacle"]
    if nearest:
        figures["from the lidar to the nearest obstacle"] = f"{nearest['range']:.2f} m"
    return figures


def _pictures(examined: BagAnalysis) -> str:
    pictures = examined.analysis.pictures
    if not pictures:
        return ""
    figures = []
    for picture in pictures[:MAX_PICTURES]:
        caption = f"{picture.time - examined.clock.began:.1f} s, {viewpoint(picture.pose)}"
        source = f"data:image/jpeg;base64,{base64.b64encode(picture.jpeg.tobytes()).decode()}"
        figures.append(f'<figure><img src="{source}" alt=""><figcaption>{caption}</figcaption></figure>')
    more = ""
    if len(pictures) > MAX_PICTURES:
        more = f"<p>And {len(pictures) - MAX_PICTURES} more, which <code>--pictures</code> saves.</p>"
    return f'<section class="wide"><h2>Pictures</h2><div class="gallery">{"".join(figures)}</div>{more}</section>'


def _tables(result: dict[str, Any]) -> str:
    commands = [(each["text"], each["outcome"], each["by"], each["reply"]) for each in result["commands"]]
    tables = [_table("Commands", ("said", "outcome", "read by", "reply"), commands)]
    for key, title in SECTIONS.items():
        rows = [
            (
                row["clock"] or f"{row['start']:.1f} s",
                f"{row['end'] - row['start']:.1f} s",
                row["subject"],
                row["what"],
                row["why"],
            )
            for row in result[key]
        ]
        tables.append(_table(title, ("at", "for", "", "", ""), rows))
    if not result["recorded_by_musher"]:  # whose topics are always the same
        topics = [(each["name"], each["messages"], rate_of(each), each["type"]) for each in result["topics"]]
        tables.append(_table("Topics", ("name", "messages", "Hz", "type"), topics))
    latencies = [
        (what, found["count"], *(f"{1000 * found[key]:.1f}" for key in ("p50", "p90", "p99", "max")))
        for what, found in result["latency"].items()
    ]
    return "\n".join([*tables, _table("Latency, ms", ("", "count", "p50", "p90", "p99", "max"), latencies)])


def _table(title: str, heads: Sequence[str], rows: Sequence[Iterable[object]]) -> str:
    def line(tag: str, cells: Iterable[object]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(str(cell))}</{tag}>' for cell in cells)}</tr>"

    if not rows:
        return ""
    more = ""
    if len(rows) > MAX_ROWS:
        more = f"<p>And {len(rows) - MAX_ROWS} more, which the timeline and <code>--csv</code> have.</p>"
    body = "".join([line("th", heads), *(line("td", row) for row in rows[:MAX_ROWS])])
    return f'<details class="wide"><summary>{title}: {len(rows)}</summary><table>{body}</table>{more}</details>'
