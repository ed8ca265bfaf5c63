"""The `geo.` predicates that need no knowledge of the site."""

import math

import shapely

from musher import bdi
from musher.base.geometry import wrap


def add_geometry(actions: bdi.Actions) -> None:
    """Adds `geo.inside`, `geo.angle` and `geo.bearing`."""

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
