"""A route makes for its goal once it is past what it went round."""

import math

import pytest
import shapely

from musher.base.messages.world import Site
from support.routes import returns_from, route_to


@pytest.mark.parametrize("offset", [-0.3, 0.0, 0.3])
def test_past_the_last_crate_it_heads_for_the_goal(husky, offset):
    crates = [shapely.box(x, offset - 0.5, x + 1, offset + 0.5) for x in (3, 8)]
    route = route_to(husky, Site(), (18, 0), obstacles=returns_from(*crates))
    last = route.legs[-1]
    assert last.length > 4
    assert abs(last.start.yaw) < math.radians(15)
