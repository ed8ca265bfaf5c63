"""Draws the robot's true path among the zones."""

import math
import warnings
from collections.abc import Container, Mapping
from itertools import cycle
from pathlib import Path
from typing import Any

import matplotlib
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from musher.base.messages.world import Site
from musher.recording.analysis.bodies import rectangle, robot_body
from musher.recording.analysis.run_result import Analysis
from musher.recording.analysis.zone_labels import AreaKind, drawn_areas
from musher.site.keepout import areas_of, limits_of

ZONE, OBSTACLE, PATH, CAR, PLACE = "#c62828", "#6d4c41", "#1565c0", "#ef6c00", "#2e7d32"
ROBOTS = (PATH, "#8e24aa", "#00897b", "#f9a825", "#d81b60", "#546e7a", "#7cb342", "#00acc1", "#3e2723")
OWN_PATH = "true path, and where each command ended"
UNKNOWN = "0.82"
AREA_STYLES: dict[AreaKind, dict[str, Any]] = {
    AreaKind.FORBIDDEN: {"facecolor": f"{ZONE}44", "edgecolor": ZONE},
    AreaKind.TIMED: {"facecolor": f"{ZONE}18", "edgecolor": ZONE, "linestyle": ":"},
    AreaKind.ADDED: {"facecolor": f"{ZONE}18", "edgecolor": ZONE, "linestyle": "--"},
    AreaKind.SLOW: {"facecolor": "#f9a82533", "edgecolor": "#a66a00", "linewidth": 0.5},
    AreaKind.ONE_WAY: {"facecolor": "#00897b22", "edgecolor": "#00695c", "linewidth": 0.5},
}
OBSTACLE_STYLES: dict[bool, tuple[str, dict[str, Any]]] = {  # by whether it stood there all the time
    True: ("obstacle", {"color": OBSTACLE}),
    False: ("obstacle for a time", {"facecolor": "none", "edgecolor": OBSTACLE, "hatch": "////"}),
}
LABEL_RISE = {AreaKind.ONE_WAY: 12, AreaKind.TIMED: -14}  # points, as a closure may lie over an aisle and its arrow
MAX_LABELS = 40
LEGEND_HEIGHT = 0.5  # inches


def draw(analysis: Analysis, path: Path, result: dict[str, Any], fleet: dict[str, Analysis]) -> None:
    """Saves the picture. With a `fleet`, it shows each of those robots on the one's site."""
    # Names are users' text: a dollar sign starts no formula, and a glyph that the font lacks is no error.
    with matplotlib.rc_context({"text.parse_math": False, "font.size": 9}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        figure = Figure(figsize=(8, 8), layout="constrained")
        axes = figure.subplots()
        axes.set(aspect="equal", xlabel="x, east (m)", ylabel="y, north (m)", axisbelow=True)
        axes.grid(color="0.92")
        legend = draw_site(axes, analysis.site or Site(), analysis.added_at) + _scene(axes, analysis, fleet)
        numbered = 0
        for (label, own), colour in zip((fleet or {OWN_PATH: analysis}).items(), cycle(ROBOTS), strict=False):
            legend += _robot(axes, own, label, colour, numbered + 1)
            numbered += len(own.commands)
        axes.set_title("{sim}, {duration:.0f} s: zone entries {zone_entries}, collisions {collisions}".format(**result))
        _frame(axes, analysis)
        height = 7.3 * axes.get_data_ratio()
        figure.set_figheight(min(max(height, 2.0), 10.0) + 1.3)
        # The legend gets a strip of its own: Ubuntu 24.04's matplotlib 3.6 cannot place one outside the axes.
        columns = max(len(legend), 1) if len(legend) <= 4 else 3
        strip = LEGEND_HEIGHT / figure.get_figheight()
        figure.set_layout_engine("constrained", rect=(0, strip, 1, 1 - strip))
        figure.legend(handles=legend, loc="lower center", ncols=columns, frameon=False)
        figure.savefig(path, dpi=130)


def _frame(axes: Axes, analysis: Analysis) -> None:
    """On a site so large that the path would be a dot, shows only the part round the path."""
    if analysis.trail:
        left, bottom, right, top = shapely.MultiPoint([(pose.x, pose.y) for pose in analysis.trail]).bounds
        pad = max(right - left, top - bottom, 12.0) / 2
        if max(axes.viewLim.size) > 8 * pad:
            axes.set(xlim=(left - pad, right + pad), ylim=(bottom - pad, top + pad))


def draw_site(axes: Axes, site: Site, added_at: Mapping[str, float] | None = None) -> list[Patch]:
    """Draws its limits, walls, zones and places. Returns their entries for a legend."""
    for limit in limits_of(site).values():
        axes.plot(*limit.exterior.xy, color=ZONE, lw=1, ls="--")
    for cells, colour in ((site.unknown, UNKNOWN), (site.walls, "0.3")):
        outlines = [[(corner.x, corner.y) for corner in each.points] for each in cells]
        if outlines:  # as one collection, since a map has thousands
            axes.add_collection(PolyCollection(outlines, facecolors=colour, linewidths=0))
    areas = drawn_areas(site, added_at)
    for kind in dict.fromkeys(area.kind for area in areas):
        shapes = areas_of([area.zone for area in areas if area.kind is kind])
        axes.add_collection(PolyCollection(list(map(shapely.get_coordinates, shapes)), **AREA_STYLES[kind]))
    axes.autoscale_view()
    for area in areas:
        style = AREA_STYLES[area.kind]
        if area.arrow:
            axes.plot(*zip(*area.arrow, strict=True), color=style["edgecolor"], lw=1.5)
        if area.label:
            offset = (0, LABEL_RISE.get(area.kind, 0))
            axes.annotate(
                area.label,
                area.middle,
                offset,
                textcoords="offset points",
                ha="center",
                va="center",
                color=style["edgecolor"],
            )
    for place in site.places[:MAX_LABELS]:
        axes.plot(place.x, place.y, "s", color=PLACE, markersize=5, zorder=4)
        if place.has_yaw:
            axes.plot(
                [place.x, place.x + 0.4 * math.cos(place.yaw)],
                [place.y, place.y + 0.4 * math.sin(place.yaw)],
                color=PLACE,
                zorder=4,
            )
        axes.annotate(place.name, (place.x, place.y), (0, -22), textcoords="offset points", ha="center", color=PLACE)
    zones = [Patch(label=kind, **AREA_STYLES[kind]) for kind in AreaKind if any(area.kind is kind for area in areas)]
    if site.unknown:
        zones.append(Patch(color=UNKNOWN, label="unknown"))
    if site.bounds:
        zones.append(Patch(fill=False, edgecolor=ZONE, linestyle="--", label="bounds"))
    return zones


def _scene(axes: Axes, analysis: Analysis, fleet: Container[str]) -> list[Patch]:
    scene = analysis.scene
    if scene is None:
        return []
    legend = {}
    for box in scene.obstacles:
        lasting = box.present(0.0) and box.present(analysis.time)
        outline = rectangle(box.pose, box.length, box.width).exterior.xy
        label, style = OBSTACLE_STYLES[lasting]
        axes.fill(*outline, **style)
        legend[label] = Patch(label=label, **style)
    traffic = [car for car in scene.traffic if car.name not in fleet]
    for car in traffic:
        if trail := analysis.car_trails.get(car.name):
            axes.plot([pose.x for pose in trail], [pose.y for pose in trail], color=CAR, lw=1, ls=":")
            if not car.present(analysis.time):
                continue
            axes.fill(*rectangle(trail[-1], car.length, car.width).exterior.xy, color=CAR, alpha=0.6)
            axes.annotate(car.name, (trail[-1].x, trail[-1].y), (-14, 16), textcoords="offset points", color=CAR)
    if traffic:
        legend["traffic"] = Patch(color=CAR, label="traffic")
    return list(legend.values())


def _robot(axes: Axes, analysis: Analysis, label: str, colour: str, first_number: int) -> list[Patch]:
    if analysis.scene is None or not analysis.trail:
        return []
    scene = analysis.scene
    swept = shapely.union_all([robot_body(pose, scene) for pose in analysis.trail[:: len(analysis.trail) // 3000 + 1]])
    for part in shapely.get_parts(swept):
        for ring in shapely.get_rings(part):
            axes.plot(*ring.xy, color=colour, lw=0.5, alpha=0.5)
    axes.plot([pose.x for pose in analysis.trail], [pose.y for pose in analysis.trail], color=colour, lw=1.8)
    ended: dict[tuple[int, int], tuple[float, float, list[str]]] = {}
    for number, command in enumerate(list(analysis.commands.values())[:MAX_LABELS], start=first_number):
        if pose := command.pose:
            axes.fill(*robot_body(pose, scene).exterior.xy, color=colour, alpha=0.12, lw=0)
            ended.setdefault((round(pose.x * 2), round(pose.y * 2)), (pose.x, pose.y, []))[2].append(str(number))
    for x, y, numbers in ended.values():
        frame = {"boxstyle": "round", "facecolor": "white", "edgecolor": colour}
        axes.annotate(
            ", ".join(numbers), (x, y), (0, 18), textcoords="offset points", ha="center", color=colour, bbox=frame
        )
    return [Patch(color=colour, label=label)]
