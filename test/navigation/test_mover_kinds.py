"""What an explanation calls a mover."""

import numpy as np
import pytest

from musher.base.geometry import pack
from musher.base.messages.world import Mover, Percepts, Pose2D
from musher.navigation.modeling.mover_kinds import kind_of


@pytest.mark.parametrize(("nearer", "kind"), [((3.0, 0.15), "thing"), ((3.0, 1.0), "person"), ((-3.0, 0.0), "person")])
def test_something_small_is_called_a_person_only_if_all_of_it_shows(nearer, kind):
    percepts = Percepts(0.0, Pose2D(), points=pack(np.array([nearer, (5.8, -0.1), (5.8, 0.1)])))
    assert kind_of(Mover(1, Pose2D(6.0, 0.0), 0.4, 0.4, 1.0), percepts) == kind
