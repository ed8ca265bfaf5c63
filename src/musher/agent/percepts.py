"""The beliefs that the robot's senses and its site give the agent, and the predicates that read their shapes."""

import math

import shapely

from musher import bdi
from musher.base.geometry import wrap
from musher.base.messages.control import GuardStatus
from musher.base.messages.standard import BatteryState
from musher.base.messages.world import Percepts, Site, Zone

SITE_BELIEFS = ("forbidden_area", "bounds")
FLEETING_BELIEFS = ("at", "heading", "at_rest", "waiting")


def believe_site(agent: bdi.Agent, site: Site) -> None:
    areas = [bdi.struct("forbidden_area", zone.name, _shape(zone)) for zone in site.zones]
    corners = [value for corner in site.bounds for value in (corner.x, corner.y)]
    agent.set_percepts("forbidden_area", areas, source="site")
    agent.set_percepts("bounds", [bdi.struct("bounds", bdi.struct("box", *corners))] if corners else [], source="site")
    agent.set_percepts("place", [bdi.struct("place", at.name, at.x, at.y) for at in site.places], source="site")


def believe_percepts(agent: bdi.Agent, percepts: Percepts, before: Percepts | None) -> None:
    earlier = _arguments(before) if before else {}
    for name, arguments in _arguments(percepts).items():
        if arguments != earlier.get(name):
            agent.set_percepts(name, [] if arguments is None else [bdi.struct(name, *arguments)])


def believe_battery(agent: bdi.Agent, battery: BatteryState) -> None:
    known = math.isfinite(battery.percentage)
    agent.set_percepts("battery", [bdi.struct("battery", round(100 * battery.percentage))] if known else [])
    charging = battery.power_supply_status == BatteryState.POWER_SUPPLY_STATUS_CHARGING
    agent.set_percepts("charging", [bdi.struct("charging")] if charging else [])


def believe_guard(agent: bdi.Agent, status: GuardStatus) -> None:
    for name, holds in (("estop", status.estop), ("disarmed", not status.armed)):
        agent.set_percepts(name, [bdi.struct(name)] * holds)
    for name, text in (("paused", status.paused), ("inside", status.inside)):
        agent.set_percepts(name, [bdi.struct(name, text)] if text else [])


def add_geometry(actions: bdi.Actions) -> None:
    @actions.predicate(
        "Whether a point is in a circle(X, Y, R), box(X0, Y0, X1, Y1) or polygon(Corners).", name="geo.inside"
    )
    def inside(x: float, y: float, shape: bdi.Struct) -> bool:
        match shape.name, [bdi.to_python(argument) for argument in shape.args]:
            case "circle", [centre_x, centre_y, radius]:
                return bool(math.hypot(x - centre_x, y - centre_y) <= radius)
            case "box", [left, bottom, right, top]:
                return bool(left <= x <= right and bottom <= y <= top)
            case "polygon", [corners]:
                return bool(shapely.intersects_xy(shapely.polygons(corners), x, y))
        raise bdi.Failure(f"{shape} is not a shape")

    @actions.predicate("The same angle, between -pi and pi.", name="geo.angle", outputs=1)
    def angle(radians: float) -> float:
        return wrap(radians)

    @actions.predicate("The heading of a step east and north.", name="geo.bearing", outputs=1)
    def bearing(east: float, north: float) -> float:
        return math.atan2(north, east)


def _arguments(percepts: Percepts) -> dict[str, tuple[object, ...] | None]:
    return {
        "at": (round(percepts.pose.x, 2) + 0.0, round(percepts.pose.y, 2) + 0.0),
        "heading": (round(percepts.pose.yaw, 3) + 0.0,),
        "at_rest": () if percepts.at_rest and not percepts.fault else None,  # every arrival rests on it
        "sensor_fault": (percepts.fault,) if percepts.fault else None,
    }


def _shape(zone: Zone) -> bdi.Struct:
    if zone.radius:
        return bdi.struct("circle", zone.points[0].x, zone.points[0].y, zone.radius)
    return bdi.struct("polygon", [[corner.x, corner.y] for corner in zone.points])
