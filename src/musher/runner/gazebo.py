"""Plays a scenario in Gazebo, with each node in a process of its own."""

import importlib.util
import shutil
from pathlib import Path

from musher.base.files.documents import InputError
from musher.recording.analysis.run_result import Analysis
from musher.recording.recorder import make_readable
from musher.runner.simulator import Played, RunContext
from musher.sim.gazebo.startup_files import stage
from musher.sim.gazebo.supervisor import RunError, Supervisor
from musher.sim.scenario import CheckedRobots


def missing_for_gazebo() -> str:
    """What keeps a run from using Gazebo here, if anything."""
    if not shutil.which("gz"):
        return "Gazebo is not installed"
    if not importlib.util.find_spec("rclpy"):
        return "ROS 2 is not installed, or not sourced"
    if not importlib.util.find_spec("musher_ros"):
        return "musher_ros is not built, or not sourced"
    return ""


class GazeboSimulator:
    """Scores a run from its bags, once every process has ended."""

    name = "gazebo"

    def __init__(self, *, gui: bool) -> None:
        self._gui = gui

    def describe(self, run_number: int) -> str:
        """Names the ROS domain too, for those who bring their own tools."""
        return f"Gazebo, as run {run_number} in ROS domain {run_number}"

    def caveat(self, world: str) -> str:
        """Gazebo has the whole world."""
        return ""

    def play(self, robots: CheckedRobots, context: RunContext) -> Played:
        """Leaves readable bags, however the run ends."""

        def keep_going() -> bool:
            context.registration.introduce()
            return not context.interruption.signal

        first, _ = robots[0]
        staged = stage(context.out, robots, context.speed or 1.0)
        trouble = ""
        try:
            supervisor = Supervisor(staged, context.out, context.registration.listing.domain, first.seed)
            supervisor.run(gui=self._gui, show=context.show, keep_going=keep_going)
        except RunError as error:
            trouble = f"The run ended because {error}"
        finally:
            for cast in staged.casts:
                make_readable(cast.out / "bag", cast.nodes[-1].reads)
        return Played([_scored(cast.out / "bag") for cast in staged.casts], trouble)


def _scored(bag: Path) -> Analysis:
    try:
        analysis = Analysis.of_bag(bag)
    except InputError as error:
        return Analysis(shortfalls=[f"the bag cannot be read: {error.cause}"])
    if analysis.pose is None:
        analysis.shortfalls.append("the bag holds no pose")
    return analysis
