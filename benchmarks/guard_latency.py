"""From a scan to `cmd_vel`, for the guard and for a bare rclpy node that only echoes, with 1,080 rays and 1,000 zones.

Run it with the environment's Python, from the checkout: `./musher python benchmarks/guard_latency.py`.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import yaml

from musher.base.child_processes import start_node, stop
from musher.base.messages import codec, standard, topics
from musher.base.messages.control import Proposal
from musher.base.messages.world import Pose2D
from musher.base.settings import Settings
from musher.ros import raw_topics
from musher.ros.short_lived_node import ShortLivedNode
from musher.sim.gazebo.startup_files import write_parameters
from musher.sim.gazebo.supervisor import isolated
from musher.sim.run_registry import Registration

PERIOD = 0.025
RAYS = 1080
ECHO = """
import rclpy
from geometry_msgs.msg import TwistStamped
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import LaserScan

rclpy.init()
node = rclpy.create_node("echo", namespace="echo")
wheels = node.create_publisher(TwistStamped, "cmd_vel", 10)
echo = lambda scan: wheels.publish(TwistStamped(header=scan.header))
node.create_subscription(LaserScan, "scan", echo, qos_profile_sensor_data)
rclpy.spin(node)
"""
# Pits of radius 0.5 m on a 3 m grid. The robot stands in an aisle between two rows, or faces a pit.
PITS = [{"name": f"pit {i}", "circle": {"x": 3 * (i % 40), "y": 3 * (i // 40), "radius": 0.5}} for i in range(1000)]
CASES = {"passing": Pose2D(30, 31.5), "slowing": Pose2D(31.3, 30)}
COMMANDED = 1.0  # metres a second


@dataclass(frozen=True)
class Trip:
    """One scan's round trip, and the speed in its answer."""

    milliseconds: float
    speed: float


class Rig:
    """Plays the robot to the node in one namespace."""

    def __init__(self, session, namespace):
        def named(topic):
            return topics.Topic(f"/{namespace}/{topic.name}", topic.type, sensor=topic.sensor)

        self.session = session
        self.noise = np.random.default_rng(0)
        self.answer = None
        sent = (topics.SCAN, topics.ODOM, topics.POSE, topics.COMMAND)
        self.publishers = {topic: raw_topics.publisher(session.node, named(topic)) for topic in sent}
        self.subscription = raw_topics.subscription(session.node, named(topics.CMD_VEL), self.hear)
        session.wait(self.subscription.get_publisher_count, f"{namespace} did not start", 60)
        session.spin_for(1.0)

    def hear(self, data):
        self.answered_at = time.perf_counter()
        self.answer = codec.decode(data, standard.TwistStamped)

    def round_trip(self, stamp, pose):
        """Sends a pose, a command and a scan, and times the scan's answer."""
        for topic, message in (
            (topics.ODOM, standard.odometry(stamp, "odom", pose, 0.0, 0.0)),
            (topics.POSE, standard.pose_estimate(stamp, pose, 0.01, 0.003)),
            (topics.COMMAND, Proposal(stamp, "planning", "follow_route", COMMANDED, 0.0)),
        ):
            self.publishers[topic].publish(codec.encode(message))
        # The sensors must agree and the scan must vary, or the guard only stops, which is less work.
        ranges = np.float32(2.5 + 4 * np.abs(np.sin(np.linspace(0, 9, RAYS))) + self.noise.normal(0, 0.005, RAYS))
        scan = standard.LaserScan(
            standard.header(stamp, "lidar"), -2.356, 2.356, 4.712 / (RAYS - 1), 0, 0, 0.06, 30, ranges, ranges[:0]
        )
        data = codec.encode(scan)
        self.session.spin_for(PERIOD / 2)
        self.answer = None
        began = time.perf_counter()
        self.publishers[topics.SCAN].publish(data)
        self.session.wait(lambda: self.answer and abs(standard.time_of(self.answer) - stamp) < 1e-6, "no answer came")
        return Trip(1000 * (self.answered_at - began), self.answer.twist.linear.x)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scans", type=int, default=400)
    scans = parser.parse_args().scans
    result = {}
    folder = Path(tempfile.mkdtemp(prefix="musher-latency-"))
    (folder / "site.yaml").write_text(yaml.safe_dump({"forbidden": PITS}))
    with closing(Registration("benchmark", str(folder))) as registration:
        domain = registration.listing.domain
        os.environ.update(isolated(domain))
        echo = subprocess.Popen([sys.executable, "-c", ECHO])
        try:
            for case, pose in CASES.items():
                out = folder / case  # in a shared one, the second guard would take over the first one's doubt
                out.mkdir()
                parameters = write_parameters(Settings(site=str(folder / "site.yaml"), sim="gazebo", out=str(out)))
                guard = start_node("guard", parameters, os.environ, out, case)
                with ShortLivedNode(domain, "") as session:
                    rigs = {"echo": Rig(session, "echo"), "guard": Rig(session, case)}
                    # Turn about, so that both meet the same load.
                    trips = [
                        {name: rig.round_trip(1 + n * PERIOD, pose) for name, rig in rigs.items()} for n in range(scans)
                    ]
                stop([guard], 2.0)
                speed = statistics.median(trip["guard"].speed for trip in trips)
                if speed <= 0 or (speed == COMMANDED) != (case == "passing"):
                    raise SystemExit(f"the guard was not {case}: it sent {speed:.2f} m/s")
                result[case] = {"speed_sent": speed}
                for name in rigs:
                    times = [trip[name].milliseconds for trip in trips]
                    result[case][name] = {"median": np.median(times), "p99": np.percentile(times, 99)}
        finally:
            echo.kill()
    print(json.dumps(result, indent=2))


if __name__ == "__main__":
    main()
