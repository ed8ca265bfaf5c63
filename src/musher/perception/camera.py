"""The camera's node: it answers each request with the next frame, and with where the robot then is."""

import math

import numpy as np

from musher.base.component import StepIO
from musher.base.files.documents import Documents
from musher.base.messages import standard, topics
from musher.base.messages.pictures import Picture, PictureRequest
from musher.base.messages.world import Pose2D
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.perception.camera_frames import UnreadableFrameError, as_jpeg

PATIENCE = 5.0
SHUTTER_PERIOD = 0.3  # the first frame may be drawn before this node has been found


class CameraNode:
    """Between requests it does not subscribe to the camera, so a driver need not send, or even make, any frame."""

    def __init__(self, settings: Settings, documents: Documents) -> None:
        connection = load_robot(settings.robot, documents).topics.get("camera")
        self._topic_name = connection.name if connection else topics.CAMERA.name
        self._waiting: list[PictureRequest] = []
        self._pose: Pose2D | None = None
        self._released_at = -math.inf

    @property
    def is_listening(self) -> bool:
        """Whether its host is to pass on frames and percepts."""
        return bool(self._waiting)

    def step(self, io: StepIO) -> None:
        """Answers the requests that wait, if a frame has come or they have waited too long."""
        percepts = io.latest(topics.PERCEPTS)
        if percepts and self._waiting:
            self._pose = percepts.pose
        frame = io.latest(topics.CAMERA)
        if frame and self._pose:
            try:
                self._answer(io, as_jpeg(frame))
            except UnreadableFrameError as error:
                self._answer(io, error=f"I cannot read the frame on {self._topic_name}: {error}.")
        elif self._waiting and io.now > self._waiting[0].time + PATIENCE:
            self._answer(io, error=f"My camera sent no frame on {self._topic_name} in {PATIENCE:g} s.")
        self._waiting += io.all(topics.PICTURE_REQUESTS)
        if self._pose and io.now >= self._released_at + SHUTTER_PERIOD:
            self._released_at = io.now
            io.send(topics.SHUTTER, standard.Bool(True))

    def _answer(self, io: StepIO, jpeg: bytes = b"", error: str = "") -> None:
        pose = self._pose or Pose2D()
        for request in self._waiting:
            data = np.frombuffer(jpeg, np.uint8)
            io.send(topics.PICTURES, Picture(io.now, request.number, request.goal_id, pose, data, error))
        self._waiting = []
        self._pose = None
        self._released_at = -math.inf
