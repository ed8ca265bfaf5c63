"""The site, a robot and a simulation's truth, as the pages' draw.js takes them."""

from typing import Any

from musher.base.messages.world import Site, Zone
from musher.base.robot_profile import RobotProfile
from musher.recording.analysis.bag_analysis import BagAnalysis
from musher.recording.analysis.tracks import Track
from musher.recording.analysis.zone_labels import drawn_areas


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


def drawn_truth(examined: BagAnalysis, robots: list[str]) -> dict[str, Any]:
    """A simulation's obstacles and traffic, with their times. The other `robots` are traffic too, and are left out."""
    began = examined.clock.began
    scene = examined.analysis.scene
    obstacles = [
        {"pose": [box.pose.x, box.pose.y, box.pose.yaw], "length": box.length, "width": box.width}
        | {"from": box.appears - began, "until": min(box.vanishes - began, 1e9)}
        for box in (scene.obstacles if scene else ())
    ]
    traffic = [
        {"name": car.name, "length": car.length, "width": car.width}
        | ({"from": car.appears - began, "until": car.vanishes - began} if car.vanishes else {})
        | {"track": drawn_track(examined.tracks.traffic[car.name], began)}
        for car in (scene.traffic if scene else ())
        if car.name not in robots and examined.tracks.traffic.get(car.name)
    ]
    return {"obstacles": obstacles, "traffic": traffic}


def drawn_track(track: Track, began: float) -> list[list[float]]:
    """Rows of the time in seconds, x, y and yaw."""
    return [[round(time - began, 2), *pose] for time, *pose in track]
