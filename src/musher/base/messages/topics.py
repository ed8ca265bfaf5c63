"""Every topic, with its type. Names are relative, so a namespace gives a second robot."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, TypeVar

from musher.base.messages import (
    control,
    decisions,
    dialogue,
    effects,
    fleet,
    nav2,
    pictures,
    simulation,
    standard,
    trace,
    world,
)

M = TypeVar("M")


@dataclass(frozen=True, eq=False)
class Topic(Generic[M]):
    """A topic's name, its message type, and how it is delivered."""

    name: str
    type: type[M]
    latched: bool = False  # a late subscriber gets the last message
    sensor: bool = False  # its publisher may not be ours, and may be best effort
    shared: bool = False  # one for all the robots of a fleet, outside their namespaces


SCAN = Topic("scan", standard.LaserScan, sensor=True)
SCANS = (SCAN, *(Topic(f"scan_{number}", standard.LaserScan, sensor=True) for number in (2, 3, 4)))  # by lidar
ODOM = Topic("odom", standard.Odometry, sensor=True)
POSE = Topic("pose", standard.PoseEstimate, sensor=True)
FIX = Topic("fix", standard.NavSatFix, sensor=True)
HEADING = Topic("heading", standard.Imu, sensor=True)
BATTERY = Topic("battery", standard.BatteryState, sensor=True)
CAMERA = Topic("camera", standard.Image, sensor=True)  # bags hold the pictures, and not this
ODOM_ORIGIN = Topic("odom_origin", standard.PoseEstimate, sensor=True)  # map to odom, where the pose comes from tf
MATCHED_POSE = Topic("matched_pose", standard.PoseEstimate, sensor=True)  # by Musher's own localiser
INITIAL_POSE = Topic("initialpose", standard.PoseEstimate)
ESTOP = Topic("estop", standard.Bool, sensor=True)
JOYSTICK = Topic("joystick", standard.TwistStamped, sensor=True)
RADIO_CONTROL = Topic("radio_control", standard.TwistStamped, sensor=True)
MARKER_CONTROL = Topic("marker_control", standard.TwistStamped, sensor=True)  # RViz's interactive marker
SAFETY_STOP = Topic("safety_stop", standard.Bool, sensor=True)
JOYSTICK_STOP = Topic("joystick_stop", standard.Bool, sensor=True)  # the base has lost its link to the joystick
HEARTBEAT = Topic("heartbeat", standard.Empty, sensor=True)
CMD_VEL_IN = Topic("cmd_vel_in", standard.TwistStamped, sensor=True)  # another stack's, when the guard runs alone
PLAIN_CMD_VEL = Topic("cmd_vel", standard.Twist)
CMD_VEL = Topic("cmd_vel", standard.TwistStamped)
DIAGNOSTICS = Topic("diagnostics", standard.Diagnostics)
TF = Topic("tf", standard.TFMessage)
TF_STATIC = Topic("tf_static", standard.TFMessage, latched=True)

SITE = Topic("site", world.Site, latched=True)
ADDED = Topic("site/added", world.Site, latched=True)  # what the guard's host must store
STORED = Topic("site/stored", world.Stored)  # how that went
ADDITIONS = Topic("site/additions", world.SiteAddition)
REMOVALS = Topic("site/removals", world.ZoneRemoval)
PERCEPTS = Topic("percepts", world.Percepts)
OBSTACLES = Topic("obstacles", world.Obstacles, latched=True)

MOTION = Topic("motion", control.Motion, latched=True)
PROGRESS = Topic("progress", control.Progress)
ROUTE_REQUESTS = Topic("route_requests", control.RouteRequest)
ROUTES = Topic("routes", control.Route)
VIEWS = {layer: Topic(f"{layer}/view", control.View) for layer in ("reactive", "planning", "modeling")}
PROPOSALS = Topic("proposals", control.Proposal)
COMMAND = Topic("command", control.Proposal)
LENT_COMMAND = Topic("lent_command", control.Proposal)  # of a plan's step that has the wheels
WORLD_MODEL = Topic("world_model", control.View)
ACTS = {component: Topic(f"{component}/acts", control.Act) for component in ("bbc", "pbc", "cc")}
NAV2_REQUESTS = Topic("nav2/requests", nav2.Nav2Request)
NAV2_REPORTS = Topic("nav2/reports", nav2.Nav2Report)
NAV2_VELOCITY = Topic("nav2/velocity", standard.TwistStamped)  # as it came on cmd_vel_in, for the record
KEEPOUT_MASK = Topic("nav2/keepout_mask", standard.OccupancyGrid, latched=True)
SPEED_MASK = Topic("nav2/speed_mask", standard.OccupancyGrid, latched=True)
ADVICE_REQUESTS = Topic("advice_requests", dialogue.ModelRequest)
ADVICE = Topic("advice", dialogue.ModelReply)
STOPS = Topic("stops", control.Stop)

HALTS = Topic("halts", control.Halts, latched=True)  # the agent's copy, for a guard that restarts
HOLDS = Topic("holds", control.Switch)
ARMING = Topic("arming", control.Switch)
OTHER_PUBLISHERS = Topic("guard/other_publishers", trace.Entry)  # the base's topic, and who else publishes on it
GUARD_STATUS = Topic("guard/changes", control.GuardStatus, latched=True)
UTTERANCES = Topic("utterances", dialogue.Utterance)
REPLIES = Topic("replies", dialogue.Reply)
GOAL_REQUESTS = Topic("goal_requests", dialogue.GoalRequest)
GOAL_STATUS = Topic("goal_status", dialogue.GoalStatus)
LEASES = Topic("goal_leases", trace.Entry)  # a request's id, and its client's programs.Lease
MIND = Topic("mind", dialogue.Mind, latched=True)
MODEL_REQUESTS = Topic("model_requests", dialogue.ModelRequest)
MODEL_REPLIES = Topic("model_replies", dialogue.ModelReply)
PICTURE_REQUESTS = Topic("picture_requests", pictures.PictureRequest)
PICTURES = Topic("pictures", pictures.Picture)

PLAN_REQUESTS = Topic("plan_requests", dialogue.ModelRequest)
PLAN_REPLIES = Topic("plan_replies", dialogue.ModelReply)
LEARNED = Topic("learned", trace.Entry, latched=True)  # the learned plans as text, which the agent's host must store
SIGHTINGS = Topic("sightings", world.Place, sensor=True)
DECISIONS = Topic("trace/decisions", decisions.Decision)
STEPS = Topic("trace/steps", trace.Step)
STARTS = Topic("trace/starts", trace.NodeStart, latched=True)

EFFECT_REQUESTS = Topic("effects/requests", effects.EffectRequest)
EFFECT_RESULTS = Topic("effects/results", effects.EffectResult)
STEP_VELOCITIES = Topic("effects/velocities", control.Proposal)  # its layer is the step's name
SERVED_GOALS = Topic("effects/goals", effects.ServedGoal)
GOAL_ORDERS = Topic("effects/goal_orders", effects.GoalOrder)
PLUGIN_DECLARATIONS = Topic("plugins/declarations", effects.Declarations, latched=True)
PLUGIN_PERCEPTS = Topic("plugins/percepts", effects.Readings)
PLUGIN_ANSWERS = Topic("plugins/answers", effects.Readings)
OF_PLUGINS: tuple[Topic[Any], ...] = (
    EFFECT_REQUESTS,
    EFFECT_RESULTS,
    STEP_VELOCITIES,
    SERVED_GOALS,
    GOAL_ORDERS,
    PLUGIN_DECLARATIONS,
    PLUGIN_PERCEPTS,
    PLUGIN_ANSWERS,
)

# A radio loses messages, and an old one is worse than none, so these are best effort and their senders repeat them.
BEACONS = Topic("fleet/beacons", fleet.Beacon, sensor=True, shared=True)
ACCORDS = Topic("fleet/accords", fleet.Accord, sensor=True, shared=True)
LETTERS = Topic("fleet/letters", fleet.Letter, sensor=True, shared=True)
ROLE = Topic("role", fleet.Role)

GROUND_TRUTH = Topic("ground_truth", standard.Odometry, sensor=True)
SCENE = Topic("sim/scene", simulation.Scene, latched=True)
FAULTS = Topic("sim/faults", simulation.Fault)
KILLS = Topic("sim/kills", simulation.Fault)
RUN_END = Topic("sim/end", simulation.RunEnd, latched=True)
READINESS = Topic("sim/readiness", trace.Entry, shared=True)  # whether a robot's part of the run is over

# Between the simulator and the simulated base; the robot's nodes never see these, and bags leave them out.
RAW_SCAN = Topic("sim/scan", standard.LaserScan, sensor=True)
RAW_SCANS = (RAW_SCAN, *(Topic(f"sim/{scan.name}", standard.LaserScan, sensor=True) for scan in SCANS[1:]))
RAW_ODOM = Topic("sim/odom", standard.Odometry, sensor=True)
WHEELS = Topic("sim/wheels", standard.Twist)
SHUTTER = Topic("sim/shutter", standard.Bool)  # a simulated camera draws a frame only when this asks for one


@cache
def traffic_truth(name: str) -> Topic[standard.Odometry]:
    """The topic of a simulated car's true pose."""
    return Topic(f"traffic/{name}/ground_truth", standard.Odometry, sensor=True)


# What a base and its localiser send.
SENSED: tuple[Topic[Any], ...] = (*SCANS, ODOM, POSE, ODOM_ORIGIN, FIX, HEADING, ESTOP, BATTERY)
SPOKEN: tuple[Topic[Any], ...] = (UTTERANCES, STOPS)  # what a short-lived client sends; the recorder reads each twice
# What the Python client, and so the MCP server, hears and says.
TO_CLIENTS: tuple[Topic[Any], ...] = (
    STARTS,
    SITE,
    GUARD_STATUS,
    MIND,
    PERCEPTS,
    DECISIONS,
    GOAL_STATUS,
    REPLIES,
    PICTURES,
)
FROM_CLIENTS: tuple[Topic[Any], ...] = (UTTERANCES, LEASES, STOPS, HOLDS, ADDITIONS)


def named(name: str) -> Topic[Any] | None:
    """The topic of that name, if it is one of these."""
    match = re.fullmatch(r"traffic/(\w+)/ground_truth", name)
    if match:
        return traffic_truth(match[1])
    return _BY_NAME.get(name)


_BY_NAME = {
    topic.name: topic
    for topic in (*globals().values(), *VIEWS.values(), *ACTS.values(), *SCANS)
    if isinstance(topic, Topic)
}
