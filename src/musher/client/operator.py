"""The operator's way to command a robot, whichever transport reaches it."""

import json
import math
import time
import uuid
from enum import StrEnum
from typing import NoReturn, Self

from musher.base.goal_text import goal
from musher.base.messages.control import HEARTBEAT_PERIOD
from musher.base.messages.dialogue import RULE_ON_CLIENT, ClientRuling, Reply, Utterance
from musher.base.messages.pictures import PICTURES_LAG, Picture
from musher.base.messages.world import Pose2D, Zone
from musher.client.link import AddZone, GuardAnswer, GuardSwitch, Link, PoseGuess, RemoveZone, Update
from musher.language.normalising import normalise
from musher.language.stop_phrases import halts

POLL_PERIOD = 0.05
USUAL_DOUBT = 1.5  # metres, as for a click in RViz


class PlanRuling(StrEnum):
    """What an operator may decide about a learned plan."""

    APPROVE = "approve"
    REMOVE = "remove"


class OperatorClient:
    """Commands one robot, as its operator.

    A `send_...` method returns the id that its command's updates will carry, and does not wait for the outcome.
    """

    def __init__(self, link: Link) -> None:
        self._link = link

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the connection. The robot carries on with what it was told."""
        self._link.close()

    def send_words(self, text: str, *, stop_at_guard: bool = True, doubtful: bool = False) -> str:
        """Says something. A plain stop also goes straight to the guard, so it works with the language node dead.

        `doubtful` is for a transcript that may be wrong.
        """
        utterance = Utterance(0.0, uuid.uuid4().hex, text, doubtful=doubtful)
        self._link.send(utterance, stop_first=stop_at_guard and is_plain_stop(text))
        return utterance.id

    def send_goal(self, term: str) -> str:
        """Gives the agent a goal in AgentSpeak, such as `goto(3,1)`."""
        utterance = Utterance(0.0, uuid.uuid4().hex, term, direct=True)
        self._link.send(utterance, stop_first=False)
        return utterance.id

    def send_go_to(self, x: float, y: float, yaw: float | None = None) -> str:
        """Sends the robot to a point of the map, and has it turn to `yaw` there if one is given."""
        going = goal("goto", x, y)
        if yaw is None:
            return self.send_goal(going)
        return self.send_goal(f"errand([{going},{goal('face', yaw)}])")

    def send_plan_ruling(self, ruling: PlanRuling, number: int) -> str:
        """Approves or removes the learned plan of that number."""
        return self.send_goal(f"rule_on_plan({ruling}, {number})")

    def send_client_ruling(self, ruling: ClientRuling, name: str = "") -> str:
        """Approves or denies an MCP client. With no name, it is the one that waits."""
        if name:
            return self.send_goal(f"{RULE_ON_CLIENT}({ruling},{json.dumps(name, ensure_ascii=False)})")
        return self.send_goal(f"{RULE_ON_CLIENT}({ruling})")

    def updates(self, seconds: float) -> list[Update]:
        """The replies, progress and pictures that have come since the last call. It waits for at most `seconds`."""
        return self._link.updates(seconds)

    def wait_for(self, command_id: str) -> Reply:
        """The reply that ends a command. Other updates that come meanwhile are dropped."""
        return self.wait_with_pictures(command_id)[0]

    def wait_with_pictures(self, command_id: str) -> tuple[Reply, list[Picture]]:
        """The same, with the pictures that the command took."""
        reply = None
        pictures: list[Picture] = []
        deadline = math.inf
        while reply is None or (len(pictures) < reply.pictures and time.monotonic() < deadline):
            for update in self.updates(POLL_PERIOD):
                if isinstance(update, Reply) and update.id == command_id and update.outcome:
                    reply = update
                    deadline = time.monotonic() + PICTURES_LAG
                elif isinstance(update, Picture) and update.goal_id == command_id and not update.error:
                    pictures.append(update)
        return reply, pictures

    def say(self, text: str) -> Reply:
        """Says something, and waits until it has been carried out, answered or refused."""
        return self.wait_for(self.send_words(text))

    def list_plans(self) -> Reply:
        """Asks for the learned plans. The reply's text is that of their file."""
        return self.wait_for(self.send_goal("list_plans"))

    def stop(self) -> GuardAnswer:
        """Halts the robot and ends its goals. It stays at rest until `resume` or a new goal."""
        return self._link.stop()

    def arm(self) -> GuardAnswer:
        """Lets the robot move, if the guard's checks pass. It lifts no stop or pause."""
        return self._link.ask_guard(GuardSwitch.ARM)

    def disarm(self) -> GuardAnswer:
        """Lets nothing move the robot until it is armed again."""
        return self._link.ask_guard(GuardSwitch.DISARM)

    def pause(self) -> GuardAnswer:
        """Holds the robot, and keeps its goals for `resume`."""
        return self._link.ask_guard(GuardSwitch.PAUSE)

    def resume(self) -> GuardAnswer:
        """Lifts a stop or a pause, and starts a mission that waits."""
        return self._link.ask_guard(GuardSwitch.RESUME)

    def locate(self, x: float, y: float, yaw: float, within: float = USUAL_DOUBT) -> GuardAnswer:
        """Says where the robot is on the map, to `within` so many metres. It moves nothing."""
        return self._link.locate(PoseGuess(Pose2D(x, y, yaw), within))

    def add_zone(self, zone: Zone) -> GuardAnswer:
        """Forbids an area, at once and across restarts."""
        return self._link.ask_guard(AddZone(zone))

    def remove_zone(self, name: str) -> GuardAnswer:
        """Removes a zone that was added. Those of the site file stay."""
        return self._link.ask_guard(RemoveZone(name))

    def send_heartbeats(self) -> NoReturn:
        """Tells the guard that the operator is there, until interrupted."""
        while True:
            self._link.heartbeat(HEARTBEAT_PERIOD)


def is_plain_stop(text: str) -> bool:
    """Whether the words open with a stop, which need not wait for the language node."""
    first_clause = normalise(text[:100], commas=True).split(" , ")[0]
    return bool(halts(first_clause))
