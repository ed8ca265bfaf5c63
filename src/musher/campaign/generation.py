"""Puts an episode together. It depends on the spec and its number alone, so not on who plays it, or when."""

import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from musher.base.files.documents import Documents
from musher.base.messages.world import Site
from musher.base.robot_profile_file import load_robot
from musher.campaign.drawn_maps import save_map
from musher.campaign.sampling import Sampler
from musher.campaign.shortest_paths import Ground, Point
from musher.campaign.spec import CampaignSpec
from musher.sim.scenario import MAX_SEED, POSE_FAULTS, Scenario, load_scenario
from musher.site.site_file import load_site

TIME_FOR_A_GOAL = 120.0
TIME_FOR_A_FAULT = 15.0
_POINT = re.compile(r"(-?[0-9]+\.?[0-9]*) *, *(-?[0-9]+\.?[0-9]*)")


@dataclass(frozen=True)
class Draft:
    """An episode as drawn: its scenario file, and what the judge needs to know of it."""

    path: Path
    scenario: Scenario
    site: Site
    ground: Ground
    targets: dict[int, Point] | None  # by the command's number; None for a script of the user's own


def draw_episode(spec: CampaignSpec, number: int, path: Path) -> Draft:
    """Writes it to `path`, whose folder must stand beside the spec's inputs."""
    document: dict[str, Any] = {"format": 1, "site": {}} | spec.base
    robot = load_robot(_written(document, path).scenario.robot, Documents())
    # Each part has a sampler of its own, so that leaving one out changes no other needlessly.
    samplers = {part: Sampler(f"{spec.seed}/{number}/{part}", robot) for part in (*spec.varied, "noise")}
    document["seed"] = samplers["noise"].chance.randint(1, MAX_SEED)
    if "site" in samplers:
        document |= {
            "site": samplers["site"].site(),
            "start": {"yaw": round(samplers["site"].chance.uniform(-3.14, 3.14), 2)},
        }
        walls = samplers["sensors"].walls(document["site"]) if "sensors" in samplers else []
        if walls:
            map_path = path.with_name(f"{path.stem}_map.yaml")
            save_map(walls, map_path)
            document["site"]["map"] = map_path.name
    draft = _written(document, path)
    if "sensors" in samplers:  # what the user's own scenario says of them stands
        has_walls = bool(draft.site.walls)
        document.setdefault("sensors", samplers["sensors"].sensors(has_walls=has_walls))
        if has_walls and not any(step.fault in POSE_FAULTS for step in draft.scenario.script):
            document.setdefault("localiser", "scan_matcher")
    stops = [(draft.scenario.start.x, draft.scenario.start.y)]
    targets = None
    if "obstacles" in samplers:
        document["obstacles"] = [
            *document.get("obstacles", ()),
            *samplers["obstacles"].obstacles(draft.ground, stops[0]),
        ]
        draft = _written(document, path)
    if "commands" in samplers:
        goals = samplers["commands"].goals(draft.ground, draft.site)
        document["script"] = [*(step for step, _ in goals), *samplers["commands"].question()]
        document["timeout"] = len(goals) * (TIME_FOR_A_GOAL + round(draft.ground.extent.length / robot.max_linear))
        targets = dict(enumerate(target for _, target in goals))
    if "traffic" in samplers:
        spoken = [end for step in draft.scenario.script for end in named_in(step.say or step.goal or "", draft.site)]
        places = [(place.x, place.y) for place in draft.site.places]
        ends = list(targets.values()) if targets else (spoken or places)
        stops += [end for end in ends if not draft.ground.is_forbidden(end)]
        taken = {car.name for car in draft.scenario.traffic}
        cars = [car for car in samplers["traffic"].traffic(draft.ground, stops) if car["name"] not in taken]
        document["traffic"] = [*document.get("traffic", ()), *cars]
        draft = _written(document, path)
    # A robot that a fault has stopped cannot get out of a car's way. A mission would be cut short by a script.
    if "faults" in samplers and document.get("script"):
        parked = max((car.ends_at for car in draft.scenario.traffic), default=0.0)
        faults = samplers["faults"].faults(
            math.ceil(parked), pose_is_given=document.get("localiser", "given") == "given"
        )
        document["script"] = [*document["script"], *faults]
        if faults and "commands" not in samplers:
            document["timeout"] = draft.scenario.timeout + math.ceil(faults[-1]["at"] + TIME_FOR_A_FAULT * len(faults))
    return _written(document, path, targets)


def named_in(text: str, site: Site) -> list[Point]:
    """The points and places that a command mentions."""
    places = (each for each in site.places if re.search(rf"\b{re.escape(each.name)}\b", text, re.IGNORECASE))
    by_name = [(place.x, place.y) for place in sorted(places, key=lambda place: -len(place.name))]
    return [(float(x), float(y)) for x, y in _POINT.findall(text)] + by_name


def _written(document: dict[str, Any], path: Path, targets: dict[int, Point] | None = None) -> Draft:
    kept = {key: value for key, value in document.items() if value != []}
    path.write_text(yaml.safe_dump(kept, sort_keys=False, default_flow_style=None, width=120), "utf-8")
    scenario = load_scenario(str(path), Documents())
    site = load_site(str(path), Documents())
    return Draft(path, scenario, site, Ground(scenario, site, load_robot(scenario.robot, Documents())), targets)
