"""One self-contained page about a bag."""

import base64
import hashlib
import json
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from musher.base.messages.world import Site, Zone
from musher.base.robot_profile import RobotProfile
from musher.explain.scene_words import viewpoint
from musher.recording.analysis.bag_analysis import BagAnalysis
from musher.recording.analysis.rule_metrics import BreachKind
from musher.recording.analysis.tables import SECTIONS, rate_of
from musher.recording.analysis.zone_labels import drawn_areas

MAX_ROWS = 500
MAX_PICTURES = 100


def report_page(examined: BagAnalysis) -> str:
    """The HTML of `musher analyze --html`, which loads nothing else."""
    result = examined.result()
    script = static("draw.js") + static("report.js")
    # The policy lets this one script run, so that no text from a bag could become another.
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    title = "/".join(result["bag"].split("/")[-2:])
    if result["began"]:
        title += f", from {result['began']}"
    return Template(static("report.html")).substitute(
        title=escape(title),
        hash=f"'sha256-{digest}'",
        style=static("style.css"),
        figures=_figures(result),
        tables=_pictures(examined) + _tables(result),
        data=json.dumps(_drawn(examined, is_ours=result["recorded_by_musher"])).replace("<", "\\u003c"),
        script=script,
    )


def static(name: str) -> str:
    """The text of one of the page's files."""
    return files("musher.console").joinpath("static", name).read_text("utf-8")


def drawn_robot(robot: RobotProfile) -> dict[str, Any]:
    """Its size, and its outline in its own frame."""
    return {"length": robot.length, "width": robot.width, "outline": robot.footprint.outline.round(4).tolist()}


def drawn_site(site: Site) -> dict[str, Any]:
    """A site as draw.js takes it."""

    def area(zone: Zone) -> dict[str, Any]:
        return {"name": zone.name, "points": [[at.x, at.y] for at in zone.points], "radius": zone.radius}

    return {
        "bounds": [[at.x, at.y] for at in site.outline],
        "zones": [
            area(each.zone) | {"kind": each.kind.name.lower(), "label": each.label, "arrow": each.arrow}
            for each in drawn_areas(site)
        ],
        "walls": list(map(area, site.walls)),
        "unknown": list(map(area, site.unknown)),
        "edge": [[at.x, at.y] for at in site.map_edge],
        "places": [{"name": place.name, "x": place.x, "y": place.y} for place in site.places],
    }


def _drawn(examined: BagAnalysis, *, is_ours: bool) -> dict[str, Any]:
    analysis = examined.analysis
    began = examined.clock.began
    boxes = analysis.scene.obstacles if analysis.scene else ()
    obstacles = [
        {"pose": [box.pose.x, box.pose.y, box.pose.yaw], "length": box.length, "width": box.width}
        | {"from": box.appears - began, "until": min(box.vanishes - began, 1e9)}
        for box in boxes
    ]
    return {
        "ours": is_ours,
        "start": round(examined.start - began, 2),
        "end": round(examined.end - began, 2),
        "site": drawn_site(analysis.site or Site()),
        "robot": drawn_robot(examined.robot),
        "track": [[round(time - began, 2), *pose] for time, *pose in examined.track],
        "obstacles": obstacles,
        "traffic": [[[round(at.x, 2), round(at.y, 2)] for at in trail] for trail in analysis.car_trails.values()],
        "spans": list(map(examined.told, examined.spans)),
    }


def _figures(result: dict[str, Any]) -> str:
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
    parts += [f'<p class="alarm">{escape(warning)}</p>' for warning in result["warnings"]]
    return "".join(parts)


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
        more = f"<p>And {len(rows) - MAX_ROWS} more.</p>"
    body = "".join([line("th", heads), *(line("td", row) for row in rows[:MAX_ROWS])])
    return f'<section class="wide"><h2>{title}</h2><table>{body}</table>{more}</section>'
