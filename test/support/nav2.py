"""Real Nav2 for a Husky on open ground: its parameters, and a lifecycle manager's work."""

from copy import deepcopy
from pathlib import Path

import yaml
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from nav2_msgs.action import NavigateToPose
from rclpy.action import ActionClient

from musher.base.messages import codec, standard, topics
from musher.base.topic_remapping import velocity_input
from musher.ros import raw_topics

# By each node's name, its package. The executable has the node's name.
SERVERS = {
    "controller_server": "nav2_controller",
    "planner_server": "nav2_planner",
    "behavior_server": "nav2_behaviors",
    "bt_navigator": "nav2_bt_navigator",
}
CHAIN = {"velocity_smoother": "nav2_velocity_smoother", "collision_monitor": "nav2_collision_monitor"}
FOOTPRINT = "[[0.495, 0.335], [0.495, -0.335], [-0.495, -0.335], [-0.495, 0.335]]"


def _costmap(scan, **keys):
    source = {"topic": scan, "data_type": "LaserScan", "marking": True, "clearing": True, "max_obstacle_height": 2.0}
    source["inf_is_valid"] = True
    return {
        "robot_base_frame": "base_link",
        "footprint": FOOTPRINT,
        "resolution": 0.1,
        "transform_tolerance": 1.0,
        "plugins": ["obstacles", "inflation"],
        "obstacles": {"plugin": "nav2_costmap_2d::ObstacleLayer", "observation_sources": "scan", "scan": source},
        "inflation": {"plugin": "nav2_costmap_2d::InflationLayer", "inflation_radius": 1.0, "cost_scaling_factor": 2.0},
    } | keys


def write_parameters(
    path: Path, *, namespace="", scan="scan", odom="odom", keepout=True, stamped=False, sim_time=False, changes=None
):
    """NavFn, regulated pure pursuit and the default behaviour tree, with nav2_bringup's goal tolerances.

    `changes` has keys to replace, by each node's name.
    """
    prefix = f"/{namespace}/" if namespace else "/"
    site = _costmap(prefix + scan, global_frame="map", width=24, height=24, origin_x=-10.0, origin_y=-10.0)
    site["update_frequency"] = 1.0
    if keepout:
        site["filters"] = ["musher_keepout"]
        site["musher_keepout"] = {
            "plugin": "nav2_costmap_2d::KeepoutFilter",
            "filter_info_topic": f"{prefix}nav2/keepout_info",
        }
    nodes = {
        "global_costmap": site,
        "local_costmap": _costmap(prefix + scan, global_frame="odom", rolling_window=True, width=5, height=5),
        "planner_server": {
            "planner_plugins": ["GridBased"],
            "GridBased": {"plugin": "nav2_navfn_planner::NavfnPlanner"},
        },
        "controller_server": {
            "odom_topic": odom,
            "controller_frequency": 10.0,
            "failure_tolerance": 0.3,
            "controller_plugins": ["FollowPath"],
            "FollowPath": {"plugin": "nav2_regulated_pure_pursuit_controller::RegulatedPurePursuitController"}
            | {"desired_linear_vel": 0.6, "rotate_to_heading_angular_vel": 0.8, "transform_tolerance": 1.0},
        },
        "behavior_server": {
            "behavior_plugins": ["spin", "backup", "wait"],
            "spin": {"plugin": "nav2_behaviors::Spin"},
            "backup": {"plugin": "nav2_behaviors::BackUp"},
            "wait": {"plugin": "nav2_behaviors::Wait"},
        },
        "bt_navigator": {
            "odom_topic": odom,
            "bt_loop_duration": 50,
            "default_server_timeout": 1000,  # for a busy machine
            "wait_for_service_timeout": 10_000,
            "navigators": ["navigate_to_pose"],
            "navigate_to_pose": {"plugin": "nav2_bt_navigator::NavigateToPoseNavigator"},
            "error_code_names": ["compute_path_error_code", "follow_path_error_code"],
        },
        "velocity_smoother": {"odom_topic": odom},
        "collision_monitor": {
            "base_frame_id": "base_link",
            "polygons": ["stop"],
            "stop": {"type": "circle", "radius": 0.6, "action_type": "stop"},
            "observation_sources": ["scan"],
            "scan": {"type": "scan", "topic": scan},
            "base_shift_correction": False,
        },
    }
    for name, keys in (changes or {}).items():
        nodes[name] |= deepcopy(keys)  # rcl reads no YAML aliases
    shared = {"use_sim_time": sim_time, "enable_stamped_cmd_vel": stamped}
    path.write_text(yaml.safe_dump({f"/**/{name}": {"ros__parameters": own | shared} for name, own in nodes.items()}))
    return path


def activate(ros, names):
    """Configures the nodes, and then activates them. `ros` is a ShortLivedNode in their namespace."""
    clients = {name: ros.node.create_client(ChangeState, f"{name}/change_state") for name in names}
    ros.wait(lambda: all(each.service_is_ready() for each in clients.values()), "Nav2 did not start", 120)
    ros.spin_for(1.0)  # so that they have found us in turn
    for transition in (Transition.TRANSITION_CONFIGURE, Transition.TRANSITION_ACTIVATE):
        for name, client in clients.items():
            call = client.call_async(ChangeState.Request(transition=Transition(id=transition)))
            ros.wait(call.done, f"{name} did not answer", 60)
            assert call.result().success, f"{name} refused transition {transition}"


def send_goal(ros, x, y):
    """Gives Nav2 a goal, as another program would. Returns its handle, once it is accepted."""
    client = ActionClient(ros.node, NavigateToPose, "navigate_to_pose")
    ros.wait(client.server_is_ready, "Nav2's action was not found", 60)
    ros.spin_for(0.5)
    goal = NavigateToPose.Goal()
    goal.pose.header.frame_id = "map"
    goal.pose.pose.position.x, goal.pose.pose.position.y = float(x), float(y)
    sent = client.send_goal_async(goal)
    ros.wait(sent.done, "Nav2 did not answer", 60)
    assert sent.result().accepted
    return sent.result()


class Onlooker:
    """Follows the robot's true pose, and the velocities that Nav2 sends."""

    def __init__(self, ros):
        self._truths = raw_topics.subscription(ros.node, topics.GROUND_TRUTH, depth=1)
        self._velocities = raw_topics.subscription(ros.node, topics.CMD_VEL_IN, port=velocity_input("cmd_vel_in"))
        self._ros = ros

    def truth(self):
        """The next message of the ground truth."""
        heard = []
        list(raw_topics.take_all(self._truths))
        self._ros.wait(lambda: heard.extend(raw_topics.take_all(self._truths)) or heard, "no ground truth came", 180)
        return codec.decode(heard[-1], standard.Odometry)

    def pose(self):
        return standard.pose_of(self.truth())

    def velocities_within(self, seconds):
        """How many velocities other than zero Nav2 sends in that time."""
        self._ros.spin_for(0.3)
        list(raw_topics.take_all(self._velocities))
        count = 0
        for _ in range(round(seconds * 4)):
            self._ros.spin_for(0.25)
            twists = [codec.decode(data, standard.TwistStamped).twist for data in raw_topics.take_all(self._velocities)]
            count += sum(bool(twist.linear.x or twist.angular.z) for twist in twists)
        return count


def launch_arguments(base, **options):
    """For guard_nav2.launch.py or robot_nav2.launch.py, on a stand-in Husky."""
    sensors = {"scan": "sensors/lidar2d_0/scan", "odom": "platform/odom/filtered"}
    return {
        "params_file": write_parameters(base.folder / "nav2.yaml", namespace=base.NAMESPACE, **sensors, **options),
        "nav2_launch": Path(__file__).with_name("nav2.launch.py"),
    }
