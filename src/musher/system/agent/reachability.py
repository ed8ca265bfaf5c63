"""Whether the site leaves any way between two points, which the agent asks before it starts on several goals."""

import numpy as np
import shapely

from musher import bdi
from musher.messages.world import Site
from musher.world.keepout import Keepout
from musher.world.robot import Robot

GOAL_REACH = 0.2


class Reachability:
    """It errs towards yes, as it lets the robot's width pass wherever it fits. The planner has the last word."""

    def __init__(self, actions: bdi.Actions, robot: Robot) -> None:
        self._half_width = min(robot.width, robot.length) / 2 + robot.pose_error
        self._site = Site()
        self._regions: shapely.STRtree | None = None

        @actions.predicate("Whether the site leaves a way from one point to another.", name="geo.connected")
        def connected(from_x: float, from_y: float, x: float, y: float) -> bool:
            if not (self._site.zones or self._site.walls):
                return True
            regions = self._regions = self._regions or self._free_regions()
            start = regions.query_nearest(shapely.Point(from_x, from_y))
            return bool(np.isin(start, regions.query(shapely.Point(x, y).buffer(GOAL_REACH), "intersects")).any())

    def learn(self, site: Site) -> None:
        self._site, self._regions = site, None

    def _free_regions(self) -> shapely.STRtree:
        keepout = Keepout(self._site)
        ground = keepout.allowed or shapely.box(-1e6, -1e6, 1e6, 1e6)
        free = ground.difference(shapely.union_all(keepout.areas)).buffer(-self._half_width)
        return shapely.STRtree(shapely.get_parts(free))
