"""The action by which a plan takes a picture."""

import math
from dataclasses import dataclass

from musher import bdi
from musher.agent.errand_actions import Errand, ErrorCode
from musher.agent.goal_requests import GoalQueue
from musher.base.component import StepIO
from musher.base.messages import topics
from musher.base.messages.pictures import PictureRequest

PATIENCE = 10.0  # longer than the camera's node waits, so only its death reaches this
NO_CAMERA = "I have no camera."
NO_ANSWER = "The camera's node did not answer."


@dataclass
class _Wanted:
    call: bdi.Call
    errand: Errand | None
    asked_at: float = math.inf


class CameraActions:
    """Asks the camera's node for each picture, and notes it in the errand that it serves."""

    def __init__(self, actions: bdi.Actions, errands: GoalQueue, *, has_camera: bool) -> None:
        self._wanted: dict[int, _Wanted] = {}
        self._count = 0

        @actions.predicate("The robot has a camera.", name="camera.fitted")
        def fitted() -> bool:
            return has_camera

        @actions.action("Take a picture, and wait for it.", name="camera.shoot", lasting=True)
        def shoot(call: bdi.Call) -> None:
            if not has_camera:
                raise bdi.Failure(NO_CAMERA, ErrorCode.REFUSED.value)
            self._count += 1
            self._wanted[self._count] = _Wanted(call, errands.served_by(call.goal))

    def listen(self, io: StepIO) -> None:
        """Ends the calls whose pictures have come."""
        for picture in io.all(topics.PICTURES):
            wanted = self._wanted.pop(picture.number, None)
            if wanted is None or wanted.call.state is not bdi.State.RUNNING:
                continue
            if picture.error:
                wanted.call.fail(picture.error, ErrorCode.GAVE_UP.value)
                continue
            if wanted.errand:
                wanted.errand.pictured_from.append(picture.pose)
            wanted.call.succeed()
        for number, wanted in list(self._wanted.items()):
            if io.now > wanted.asked_at + PATIENCE:
                del self._wanted[number]
                wanted.call.fail(NO_ANSWER, ErrorCode.GAVE_UP.value)

    def speak(self, io: StepIO) -> None:
        """Sends this step's requests."""
        for number, wanted in self._wanted.items():
            if math.isinf(wanted.asked_at):
                wanted.asked_at = io.now
                goal_id = wanted.errand.request.id if wanted.errand else ""
                io.send(topics.PICTURE_REQUESTS, PictureRequest(io.now, number, goal_id))
