"""What it takes to be a navigator: the part of the robot between the agent's wishes and the guard."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from musher.base.component import NodeSpec
from musher.base.messages import topics


@dataclass(frozen=True)
class Navigator:
    """Nodes that take a `Motion` from the agent, tell it their `Progress`, and give the guard a `command`.

    Those three topics are all that the rest of the robot relies on. List a new one in `musher.graph.NAVIGATORS`.
    """

    nodes: Sequence[NodeSpec]
    slow_nodes: Sequence[NodeSpec] = ()  # those that do slow work for the others, and so step after all the rest
    stand_ins: Mapping[str, str] = field(default_factory=dict)  # for another navigator's node, the one with its job

    def __post_init__(self) -> None:
        heard = {topic for node in self.nodes for topic in node.inputs}
        sent = {topic for node in self.nodes for topic in node.writes}
        if topics.MOTION not in heard or not {topics.PROGRESS, topics.COMMAND} <= sent:
            raise ValueError("a navigator must read motion, and write progress and command")
        if topics.CMD_VEL in sent:
            raise ValueError("only the guard may write cmd_vel")
