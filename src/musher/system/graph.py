"""The robot's nodes, with their parameters and topics. Every host runs this one description."""

from musher.messages import topics as t
from musher.system.component import NodeSpec
from musher.system.settings import Settings

_NODES = "musher.system.nodes"
_SENSORS = (t.SCAN, t.ODOM, t.POSE)

GUARD = NodeSpec(
    "guard",
    f"{_NODES}.guard:GuardNode",
    parameters=("robot", "site"),
    triggers=(t.SCAN, t.STOPS),
    reads=(t.ODOM, t.POSE, t.COMMAND, t.GOAL_REQUESTS),
    writes=(t.CMD_VEL, t.SITE, t.DECISIONS),
    clock=_SENSORS,
    watchdog=True,
)
PERCEPTION = NodeSpec(
    "perception",
    f"{_NODES}.perception:PerceptionNode",
    parameters=("robot",),
    triggers=(t.SCAN,),
    reads=(t.ODOM, t.POSE),
    writes=(t.PERCEPTS, t.OBSTACLES),
    clock=_SENSORS,
    watchdog=True,
)
GATE = NodeSpec(
    "gate",
    f"{_NODES}.gate:GateNode",
    parameters=("robot", "gates", "sim", "adviser"),
    triggers=(t.PERCEPTS,),
    reads=(t.PROPOSALS, t.FAULTS, t.ADVICE),
    writes=(t.COMMAND, *t.VIEWS.values(), t.ADVICE_REQUESTS, t.DECISIONS),
    clock=(t.PERCEPTS,),
)
REACTIVE = NodeSpec(
    "reactive",
    f"{_NODES}.reactive:ReactiveNode",
    parameters=("robot",),
    triggers=(t.VIEWS["reactive"],),
    writes=(t.PROPOSALS,),
    clock=(t.VIEWS["reactive"],),
)
PLANNING = NodeSpec(
    "planning",
    f"{_NODES}.planning:PlanningNode",
    parameters=("robot", "gates"),
    triggers=(t.VIEWS["planning"],),
    reads=(t.MOTION, t.SITE, t.OBSTACLES, t.ROUTES),
    writes=(t.PROPOSALS, t.PROGRESS, t.ROUTE_REQUESTS, t.DECISIONS),
    clock=(t.VIEWS["planning"],),
)
MODELING = NodeSpec(
    "modeling",
    f"{_NODES}.modeling:ModelingNode",
    parameters=("robot",),
    triggers=(t.VIEWS["modeling"],),
    reads=(t.SITE, t.OBSTACLES),
    writes=(t.PROPOSALS, t.DECISIONS),
    clock=(t.VIEWS["modeling"],),
)
BBC = NodeSpec(
    "bbc",
    f"{_NODES}.interrap:BbcNode",
    parameters=("robot", "gates", "sim"),
    triggers=(t.PERCEPTS,),
    reads=(t.ACTS["bbc"], t.MOTION, t.SITE, t.OBSTACLES, t.FAULTS),
    writes=(t.COMMAND, t.PROGRESS, t.ACTS["pbc"], t.WORLD_MODEL, t.DECISIONS),
    clock=(t.PERCEPTS,),
)
PBC = NodeSpec(
    "pbc",
    f"{_NODES}.interrap:PbcNode",
    parameters=("robot",),
    triggers=(t.WORLD_MODEL, t.ROUTES),
    reads=(t.ACTS["pbc"], t.SITE, t.OBSTACLES),
    writes=(t.ACTS["bbc"], t.ACTS["cc"], t.ROUTE_REQUESTS, t.DECISIONS),
    clock=(t.WORLD_MODEL,),
)
CC = NodeSpec(
    "cc",
    f"{_NODES}.interrap:CcNode",
    triggers=(t.ACTS["cc"],),
    writes=(t.ACTS["pbc"], t.DECISIONS),
    clock=(t.ACTS["cc"],),
)
AGENT = NodeSpec(
    "agent",
    f"{_NODES}.agent:AgentNode",
    parameters=("agent", "plugins", "robot", "seed"),
    triggers=(t.PERCEPTS, t.GOAL_REQUESTS, t.STOPS),
    reads=(t.SITE, t.PROGRESS, t.BATTERY, t.DECISIONS),
    writes=(t.MOTION, t.GOAL_STATUS, t.MIND, t.DECISIONS),
    clock=(t.PERCEPTS,),
)
LANGUAGE = NodeSpec(
    "language",
    f"{_NODES}.language:LanguageNode",
    parameters=("model",),
    triggers=(t.UTTERANCES, t.GOAL_STATUS, t.MODEL_REPLIES),
    reads=(t.SITE, t.MIND, t.PERCEPTS, t.DECISIONS, t.STOPS),
    writes=(t.REPLIES, t.GOAL_REQUESTS, t.STOPS, t.MODEL_REQUESTS),
    clock=(t.PERCEPTS,),
    watchdog=True,
)

# Slow work has a process of its own, so that the node which asked for it keeps its rate.
SEARCH = NodeSpec(
    "search",
    f"{_NODES}.search:SearchNode",
    parameters=("robot",),
    triggers=(t.ROUTE_REQUESTS,),
    writes=(t.ROUTES,),
    clock=(t.ROUTE_REQUESTS,),
    modelled_duration=0.1,
)
MODEL = NodeSpec(
    "model",
    f"{_NODES}.model:ModelNode",
    parameters=("model",),
    triggers=(t.MODEL_REQUESTS,),
    writes=(t.MODEL_REPLIES,),
    replayed=False,
)
ADVISER = NodeSpec(
    "adviser",
    f"{_NODES}.model:ModelNode",
    parameters=("model",),
    triggers=(t.ADVICE_REQUESTS,),
    writes=(t.ADVICE,),
    replayed=False,
    modelled_duration=1.2,
)

ARCHITECTURES = {"touring": (GATE, REACTIVE, PLANNING, MODELING), "interrap": (BBC, PBC, CC)}
ROBOT_NODES = (
    GUARD,
    PERCEPTION,
    *ARCHITECTURES["touring"],
    *ARCHITECTURES["interrap"],
    AGENT,
    LANGUAGE,
    SEARCH,
    MODEL,
    ADVISER,
)


def robot_nodes(settings: Settings) -> list[NodeSpec]:
    optional = [node for node, wanted in ((MODEL, settings.model), (ADVISER, settings.adviser)) if wanted]
    return [GUARD, PERCEPTION, *ARCHITECTURES[settings.architecture], AGENT, LANGUAGE, SEARCH, *optional]
