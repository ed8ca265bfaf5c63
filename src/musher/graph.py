"""The robot's nodes, with their parameters and topics. Every host runs this one description."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from musher.base.component import NodeSpec
from musher.base.messages import topics as t
from musher.base.settings import Settings
from musher.navigation.navigator import Navigator

_SENSORS = (t.SCAN, t.ODOM, t.POSE)
_POSES = (t.POSE, t.ODOM_ORIGIN, t.MATCHED_POSE)
_OPERATOR = (t.JOYSTICK, t.RADIO_CONTROL, t.MARKER_CONTROL, t.HEARTBEAT)

GUARD = NodeSpec(
    "guard",
    "musher.safety.node:GuardNode",
    parameters=(
        "robot",
        "site",
        "additions",
        "heartbeat",
        "input",
        "input_type",
        "sim",
        "out",
        "outside_localiser",
        "clock",
        "time_zone",
    ),
    triggers=(t.SCAN, t.STOPS, t.ESTOP, t.SAFETY_STOP, t.JOYSTICK_STOP, t.HOLDS, t.CMD_VEL_IN),
    reads=(*t.SCANS[1:], t.ODOM, *_POSES, t.COMMAND, t.LENT_COMMAND, *_OPERATOR, t.ADDITIONS, t.HALTS),
    served=(t.ARMING, t.REMOVALS, t.STORED, t.OTHER_PUBLISHERS),
    writes=(t.CMD_VEL, t.SITE, t.ADDED, t.GUARD_STATUS, t.STOPS, t.DECISIONS),
    clock=_SENSORS,
    watchdog=True,
)
PERCEPTION = NodeSpec(
    "perception",
    "musher.perception.node:PerceptionNode",
    parameters=("robot", "outside_localiser"),
    triggers=(t.SCAN,),
    reads=(*t.SCANS[1:], t.ODOM, *_POSES),
    writes=(t.PERCEPTS, t.OBSTACLES),
    clock=_SENSORS,
    watchdog=True,
)
LOCALISER = NodeSpec(
    "localiser",
    "musher.localiser.choice:localiser_for",
    parameters=("robot", "outside_localiser", "gnss"),
    triggers=(t.SCAN,),
    reads=(t.ODOM, t.POSE, t.ODOM_ORIGIN, t.FIX, t.HEADING, t.INITIAL_POSE, t.SITE, t.PERCEPTS),
    writes=(t.MATCHED_POSE, t.DECISIONS),
    clock=_SENSORS,
)
GATE = NodeSpec(
    "gate",
    "musher.navigation.gate.node:GateNode",
    parameters=("robot", "gates", "sim", "adviser"),
    triggers=(t.PERCEPTS,),
    reads=(t.PROPOSALS, t.ADVICE),
    writes=(t.COMMAND, *t.VIEWS.values(), t.ADVICE_REQUESTS, t.DECISIONS),
    clock=(t.PERCEPTS,),
)
REACTIVE = NodeSpec(
    "reactive",
    "musher.navigation.reactive.node:ReactiveNode",
    parameters=("robot",),
    triggers=(t.VIEWS["reactive"],),
    writes=(t.PROPOSALS,),
    clock=(t.VIEWS["reactive"],),
)
PLANNING = NodeSpec(
    "planning",
    "musher.navigation.planning.node:PlanningNode",
    parameters=("robot", "gates"),
    triggers=(t.VIEWS["planning"],),
    reads=(t.MOTION, t.SITE, t.OBSTACLES, t.ROUTES, t.GUARD_STATUS),
    writes=(t.PROPOSALS, t.PROGRESS, t.ROUTE_REQUESTS, t.DECISIONS),
    clock=(t.VIEWS["planning"],),
)
MODELING = NodeSpec(
    "modeling",
    "musher.navigation.modeling.node:ModelingNode",
    parameters=("robot",),
    triggers=(t.VIEWS["modeling"],),
    reads=(t.SITE, t.OBSTACLES, t.MOTION),
    writes=(t.PROPOSALS, t.DECISIONS),
    clock=(t.VIEWS["modeling"],),
)
BBC = NodeSpec(
    "bbc",
    "musher.navigation.interrap.nodes:BbcNode",
    parameters=("robot", "gates", "sim"),
    triggers=(t.PERCEPTS,),
    reads=(t.ACTS["bbc"], t.MOTION, t.SITE, t.OBSTACLES, t.GUARD_STATUS),
    writes=(t.COMMAND, t.PROGRESS, t.ACTS["pbc"], t.WORLD_MODEL, t.DECISIONS),
    clock=(t.PERCEPTS,),
)
PBC = NodeSpec(
    "pbc",
    "musher.navigation.interrap.nodes:PbcNode",
    parameters=("robot",),
    triggers=(t.WORLD_MODEL, t.ROUTES),
    reads=(t.ACTS["pbc"], t.SITE, t.OBSTACLES, t.MOTION),
    writes=(t.ACTS["bbc"], t.ACTS["cc"], t.ROUTE_REQUESTS, t.DECISIONS),
    clock=(t.WORLD_MODEL,),
)
CC = NodeSpec(
    "cc",
    "musher.navigation.interrap.nodes:CcNode",
    triggers=(t.ACTS["cc"],),
    writes=(t.ACTS["pbc"], t.DECISIONS),
    clock=(t.ACTS["cc"],),
)
NAV2 = NodeSpec(
    "nav2",
    "musher.navigation.nav2.node:Nav2Node",
    parameters=("robot", "gates"),
    triggers=(t.PERCEPTS,),
    reads=(t.MOTION, t.SITE, t.OBSTACLES, t.ROUTES, t.DECISIONS),
    served=(t.NAV2_REPORTS, t.NAV2_VELOCITY),
    writes=(
        t.COMMAND,
        t.PROGRESS,
        t.NAV2_REQUESTS,
        t.KEEPOUT_MASK,
        t.SPEED_MASK,
        t.ROUTE_REQUESTS,
        t.ROUTES,
        t.DECISIONS,
    ),
    clock=(t.PERCEPTS,),
)
AGENT = NodeSpec(
    "agent",
    "musher.agent.node:AgentNode",
    parameters=("agent", "plugins", "robot", "seed", "learning", "learned", "schedules", "model", "sim", "camera"),
    triggers=(t.PERCEPTS, t.GOAL_REQUESTS, t.LEASES, t.STOPS),
    reads=(
        t.SITE,
        t.PROGRESS,
        t.BATTERY,
        t.GUARD_STATUS,
        t.HOLDS,
        t.DECISIONS,
        t.PLAN_REPLIES,
        t.SIGHTINGS,
        t.PICTURES,
    ),
    writes=(
        t.MOTION,
        t.LENT_COMMAND,
        t.GOAL_STATUS,
        t.MIND,
        t.ADDITIONS,
        t.HOLDS,
        t.HALTS,
        t.PICTURE_REQUESTS,
        t.PLAN_REQUESTS,
        t.LEARNED,
        t.DECISIONS,
        t.STOPS,
    ),
    clock=(t.PERCEPTS,),
    performer="musher.agent.plugins:Plugins",
    performer_topics=t.OF_PLUGINS,
)
LANGUAGE = NodeSpec(
    "language",
    "musher.language.node:LanguageNode",
    parameters=("model", "rephrase", "utc_offset", "camera"),
    triggers=(t.UTTERANCES, t.GOAL_STATUS, t.MODEL_REPLIES),
    reads=(t.SITE, t.MIND, t.PERCEPTS, t.DECISIONS, t.STOPS, t.GUARD_STATUS, t.STARTS),
    writes=(t.REPLIES, t.GOAL_REQUESTS, t.STOPS, t.HOLDS, t.MODEL_REQUESTS, t.DECISIONS),
    clock=(t.PERCEPTS,),
    watchdog=True,
)

# Slow work has a process of its own, so that the node which asked for it keeps its rate.
SEARCH = NodeSpec(
    "search",
    "musher.navigation.planning.search_node:SearchNode",
    parameters=("robot",),
    triggers=(t.ROUTE_REQUESTS, t.SITE),
    writes=(t.ROUTES,),
    clock=(t.ROUTE_REQUESTS,),
    modelled_duration=0.1,
)
MODEL = NodeSpec(
    "model",
    "musher.model.node:ModelNode",
    parameters=("model",),
    triggers=(t.MODEL_REQUESTS,),
    writes=(t.MODEL_REPLIES,),
    waits_on_the_world=True,
    replayed=False,
)
CAMERA = NodeSpec(
    "camera",
    "musher.perception.camera:CameraNode",
    parameters=("robot",),
    triggers=(t.PICTURE_REQUESTS,),
    on_demand=(t.PERCEPTS, t.CAMERA),
    writes=(t.PICTURES, t.SHUTTER),
    clock=(t.PICTURE_REQUESTS, t.PERCEPTS),
    replayed=False,
)
AUTHOR = NodeSpec(
    "author",
    "musher.agent.learning.plan_generation_node:AuthorNode",
    triggers=(t.PLAN_REQUESTS,),
    writes=(t.PLAN_REPLIES,),
    waits_on_the_world=True,
    replayed=False,
)
ADVISER = NodeSpec(
    "adviser",
    "musher.model.node:ModelNode",
    parameters=("model",),
    triggers=(t.ADVICE_REQUESTS,),
    writes=(t.ADVICE,),
    replayed=False,
    modelled_duration=1.2,
)

ARCHITECTURES = ("touring", "interrap")  # of Musher's own layers
# By the name that `architecture` gives, or that `navigator` does for one that is not made of those layers.
NAVIGATORS = {
    "touring": Navigator(
        (GATE, REACTIVE, PLANNING, MODELING),
        slow_nodes=(SEARCH,),
        stand_ins={"bbc": "gate", "pbc": "planning", "cc": "modeling"},
    ),
    "interrap": Navigator(
        (BBC, PBC, CC),
        slow_nodes=(SEARCH,),
        stand_ins={"gate": "bbc", "reactive": "bbc", "planning": "bbc", "modeling": "pbc"},
    ),
    "nav2": Navigator(
        (NAV2,),
        slow_nodes=(SEARCH,),
        stand_ins=dict.fromkeys(("gate", "reactive", "planning", "modeling", "bbc", "pbc", "cc"), "nav2"),
    ),
}
_NAVIGATION = {node.name: node for each in NAVIGATORS.values() for node in (*each.nodes, *each.slow_nodes)}
ROBOT_NODES = (GUARD, LOCALISER, PERCEPTION, *_NAVIGATION.values(), AGENT, LANGUAGE, CAMERA, MODEL, AUTHOR, ADVISER)
_IN_A_FLEET: dict[str, dict[str, Sequence[object]]] = {
    "perception": {"reads": (t.BEACONS,)},
    "agent": {"reads": (t.LETTERS,), "writes": (t.LETTERS,)},
    "language": {},  # it needs only the others' names
    "bbc": {"reads": (t.BEACONS, t.ROLE), "writes": (t.BEACONS,)},
    "cc": {
        "parameters": ("robot",),
        "triggers": (t.WORLD_MODEL,),
        "reads": (t.BEACONS, t.ACCORDS, t.SITE, t.OBSTACLES),
        "writes": (t.ACCORDS, t.ROLE),
        "clock": (t.WORLD_MODEL,),
    },
}
_FLEET_COMPONENTS = {"bbc": "musher.fleet.nodes:FleetBbcNode", "cc": "musher.fleet.nodes:FleetCcNode"}

RESTARTED_NODES = (*(node.name for node in ROBOT_NODES), "recorder", "console")  # restarted when they die


def recorded_topics(nodes: Sequence[NodeSpec]) -> list[t.Topic[Any]]:
    """All that the nodes say and hear, less what passes between a simulator and its own nodes."""
    kept = {t.SCENE, t.FAULTS, t.RUN_END}
    used = dict.fromkeys(topic for node in nodes for topic in (*node.published, *node.inputs))
    used.pop(t.CAMERA, None)
    others = (topic for topic in used if topic in kept or not topic.name.startswith("sim/"))
    return list(dict.fromkeys([t.STARTS, *others, t.STEPS]))


def navigator_of(settings: Settings) -> Navigator:
    """What drives this robot."""
    if settings.navigator == "layers":
        return NAVIGATORS[settings.architecture or ARCHITECTURES[0]]
    return NAVIGATORS[settings.navigator]


def robot_nodes(settings: Settings) -> list[NodeSpec]:
    """The nodes that one robot runs, in the order in which the embedded simulator steps them."""
    nodes = [GUARD]
    if settings.match_scans or settings.gnss:
        nodes.append(LOCALISER)
    if settings.input:
        return nodes
    navigator = navigator_of(settings)
    nodes += [PERCEPTION, *navigator.nodes, AGENT, LANGUAGE, *navigator.slow_nodes]
    if settings.camera:
        nodes.append(CAMERA)
    if settings.model:
        nodes.append(MODEL)
    if settings.learning:
        nodes.append(AUTHOR)
    if settings.adviser:
        nodes.append(ADVISER)
    if settings.name:
        return [in_a_fleet(node) for node in nodes]
    return nodes


def in_a_fleet(node: NodeSpec) -> NodeSpec:
    """A robot on its own neither speaks nor listens outside its namespace."""
    if (more := _IN_A_FLEET.get(node.name)) is None:
        return node
    node = replace(node, component=_FLEET_COMPONENTS.get(node.name, node.component))
    added: dict[str, Any] = {key: (*getattr(node, key), *values) for key, values in more.items()}
    node = replace(node, **added)
    return replace(node, parameters=(*node.parameters, "name", "fleet"))
