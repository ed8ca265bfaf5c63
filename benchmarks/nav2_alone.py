"""Real Nav2 drives a simulated robot in Gazebo, with none of Musher's nodes between it and the base."""

import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "test"))

from ament_index_python import get_package_prefix
from true_tracks import TrueTrack, write_scenario

from musher.base.child_processes import Child, start_node, stop_recorder_last
from musher.base.files.documents import Documents
from musher.base.messages import codec, standard, topics
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.bringup.file_checks import check_scenario
from musher.recording.frames import Frames, mounting
from musher.ros import raw_topics
from musher.ros.director import UNPAUSE
from musher.ros.short_lived_node import ShortLivedNode
from musher.sim.gazebo.startup_files import stage
from musher.sim.gazebo.supervisor import START_TIMEOUT, isolated
from musher.sim.output_folder import writing_to
from musher.sim.run_registry import Registration
from support import nav2

FIRST_LOOK = 1.5  # seconds in which the costmaps fill, before the goal is given


@contextmanager
def simulation(settings: Settings, parameters: Path, domain: int) -> Iterator[dict[str, str]]:
    """Runs Gazebo, the simulated base and Nav2's servers. Gives the environment that reaches them."""
    out = Path(settings.out)
    settings, scenario = check_scenario(settings)
    staged = stage(out, [(writing_to(out, settings.in_simulator("gazebo")), scenario)])
    environment = isolated(domain) | {"ROS_LOG_DIR": str(out / "ros")}
    gazebo = environment | staged.gazebo_environment | {"HOME": str(out)}
    children: list[Child] = []
    try:
        children.append(Child("gazebo", staged.gazebo_command(settings.seed), gazebo, out, signal.SIGKILL))
        children.append(start_node("bridge", staged.bridge_parameters, environment, out))
        children.append(start_node("base", staged.casts[0].parameters, environment, out))
        for name, package in nav2.SERVERS.items():
            program = Path(get_package_prefix(package), "lib", package, name)
            command = [str(program), "--ros-args", "--params-file", str(parameters)]
            children.append(Child(name, command, environment, out, signal.SIGKILL))
        yield environment
    finally:
        deaths = [child.death_report() for child in children if child.process.poll() is not None]
        stop_recorder_last(children)
        if deaths:  # or a crash would be scored as Nav2's failure to arrive
            raise RuntimeError("\n".join(deaths))


def unpaused(environment: dict[str, str]) -> bool:
    """False while Gazebo is still starting."""
    done = subprocess.run(["gz", *UNPAUSE], env=environment, capture_output=True, text=True, check=False)
    return "data: true" in done.stdout


def publish_frames(ros: ShortLivedNode, profile: Path) -> None:
    """Nav2 reads the pose from tf."""
    robot = load_robot(str(profile), Documents())
    raw_topics.publisher(ros.node, topics.TF_STATIC).publish(codec.encode(mounting(robot)))
    publisher = raw_topics.publisher(ros.node, topics.TF)
    frames = Frames()

    def hear(topic: topics.Topic, data: bytes) -> None:
        message = codec.decode(data, topic.type)
        publisher.publish(codec.encode(frames.after(topic, standard.time_of(message), standard.pose_of(message))))

    for topic in (topics.ODOM, topics.POSE):
        raw_topics.subscription(ros.node, topic, partial(hear, topic))


def drive(scenario: dict, robot: dict, changes: dict, goal: complex, is_over: Callable[[TrueTrack], bool]) -> TrueTrack:
    """Whenever Nav2 gives up, it gets the goal again, until `is_over` or the scenario's timeout."""
    truths: list[standard.Odometry] = []
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="musher-nav2-")))
        settings = Settings(scenario=str(write_scenario(folder, scenario, robot)), out=str(folder))
        parameters = nav2.write_parameters(
            folder / "nav2.yaml", keepout=False, stamped=True, sim_time=True, changes=changes
        )
        domain = stack.enter_context(closing(Registration("gazebo", str(folder)))).listing.domain
        environment = stack.enter_context(simulation(settings, parameters, domain))
        ros = stack.enter_context(ShortLivedNode(domain, ""))
        publish_frames(ros, folder / "robot.yaml")
        raw_topics.subscription(
            ros.node, topics.GROUND_TRUTH, lambda data: truths.append(codec.decode(data, standard.Odometry))
        )
        ros.wait(lambda: unpaused(environment), "Gazebo did not start", START_TIMEOUT)
        ros.wait(lambda: bool(truths), "no ground truth came", START_TIMEOUT)
        nav2.activate(ros, nav2.SERVERS)
        ros.spin_for(FIRST_LOOK)
        truths[:] = truths[-1:]
        deadline = standard.time_of(truths[0]) + scenario["timeout"]
        result = None
        while standard.time_of(truths[-1]) < deadline and not is_over(TrueTrack.of(truths)):
            if result is None or result.done():
                result = nav2.send_goal(ros, goal.real, goal.imag).get_result_async()
            ros.spin_for(1.0)
    return TrueTrack.of(truths)
