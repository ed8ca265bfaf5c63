"""The two ends of the Achieve action. Its requests are mirrored onto a topic, so that bags hold them."""

import math
from collections.abc import Sequence
from typing import Any

from musher_ros.action import Achieve
from rclpy.action import ActionClient, ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.task import Future

from musher.agent.learning.learned_plans_file import store_learned
from musher.base.component import NodeSpec
from musher.base.messages import topics
from musher.base.messages.control import OPERATOR
from musher.base.messages.dialogue import GoalRequest, GoalStatus, Mind, Outcome
from musher.base.messages.topics import Topic
from musher.base.settings import Settings
from musher.language.non_driving_goals import are_aside
from musher.ros import raw_topics
from musher.ros.host import Host

ACTION = "achieve"


class AgentHost(Host):
    def __init__(self, node: Node, spec: NodeSpec, settings: Settings, readers: Sequence[str]) -> None:
        self._open: dict[str, tuple[Any, Future]] = {}
        self._mind = Mind()
        super().__init__(node, spec, settings, readers)
        self.publishers[topics.GOAL_REQUESTS] = raw_topics.publisher(node, topics.GOAL_REQUESTS)
        self._server = ActionServer(
            node,
            Achieve,
            ACTION,
            self._execute,
            goal_callback=lambda goal: GoalResponse.REJECT if goal.id in self._open else GoalResponse.ACCEPT,
            cancel_callback=self._cancel,
            callback_group=ReentrantCallbackGroup(),
        )

    def publish(self, topic: Topic[Any], message: Any, data: bytes | None = None) -> None:
        if topic is topics.LEARNED and (warning := store_learned(self.settings.learned, message, self.stepper.now)):
            self.publish(topics.DECISIONS, warning)
        super().publish(topic, message, data)
        self._mind = message if topic is topics.MIND else self._mind
        if isinstance(message, GoalStatus) and message.id in self._open:
            handle, ended = self._open[message.id]
            if message.outcome:
                ended.set_result(message)
            else:
                handle.publish_feedback(Achieve.Feedback(remaining=message.remaining, reason=message.reason))

    async def _execute(self, handle: Any) -> Any:
        goal, id_, ended = handle.request, _id_of(handle), Future(executor=self.node.executor)
        self._open[id_] = handle, ended
        time = goal.time if math.isfinite(goal.time) and goal.time > 0 else self.stepper.now
        order = "aside" if are_aside(goal.goals, self._mind) else goal.order
        program = OPERATOR if goal.from_operator else goal.program or "an action client"
        self.publish(topics.GOAL_REQUESTS, GoalRequest(time, id_, list(goal.goals), order=order, program=program))
        if handle.is_cancel_requested:
            self._cancel(handle)
        status = await ended
        del self._open[id_]
        if status.outcome == Outcome.ACHIEVED:
            handle.succeed()
        elif handle.is_cancel_requested:
            handle.canceled()
        else:
            handle.abort()
        return Achieve.Result(outcome=str(status.outcome), reason=status.reason)

    def _cancel(self, handle: Any) -> Any:
        self.publish(topics.GOAL_REQUESTS, GoalRequest(self.stepper.now, _id_of(handle), cancel=True))
        return CancelResponse.ACCEPT


class LanguageHost(Host):
    """Sends its goals through the action, as any other client does."""

    def __init__(self, node: Node, spec: NodeSpec, settings: Settings, readers: Sequence[str]) -> None:
        super().__init__(node, spec, settings, readers)
        self._client = ActionClient(node, Achieve, ACTION)

    def is_connected(self) -> bool:
        return super().is_connected() and bool(self._client.server_is_ready())

    def publish(self, topic: Topic[Any], message: Any, data: bytes | None = None) -> None:
        if isinstance(message, GoalRequest) and not message.cancel:
            goal = Achieve.Goal(goals=list(message.goals), id=message.id, time=message.time, order=message.order)
            goal.program, goal.from_operator = message.program, message.program == OPERATOR
            self._client.send_goal_async(goal)
        else:
            super().publish(topic, message, data)


def _id_of(handle: Any) -> str:
    return str(handle.request.id or bytes(handle.goal_id.uuid).hex())
