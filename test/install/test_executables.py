"""`ros2 launch` and `ros2 run` start a node by its installed name. `musher run` does not, so it would miss a gap."""

from pathlib import Path

from ament_index_python import get_package_prefix

from musher.base.messages.codec import PACKAGE
from musher.base.settings import Settings
from musher.bringup.file_checks import check_scenario
from musher.graph import RESTARTED_NODES
from musher.sim.simulation_nodes import simulation_nodes
from support.runs import write


def test_every_node_is_installed_as_a_program(tmp_path):
    scenario = write(tmp_path, {"site": {}, "obstacles": [{"x": 3, "y": 0, "length": 1, "width": 1, "until": 5}]})
    simulated = simulation_nodes(*check_scenario(Settings(scenario=str(scenario), sim="gazebo")))
    nodes = {*RESTARTED_NODES, *(node.name for node in simulated), "bench", "player"}
    installed = Path(get_package_prefix(PACKAGE), "lib", PACKAGE)
    assert nodes == {program.name for program in installed.iterdir()}
