"""Lets stand-in bases in separate processes see each other, by files. So the network between their robots can fail."""

import struct
from dataclasses import astuple, replace
from pathlib import Path

from musher.base.files.documents import Documents
from musher.base.messages.world import Pose2D
from musher.base.robot_profile_file import load_robot
from musher.sim.embedded.physics import Body
from musher.sim.scenario import Scenario

_STATE = struct.Struct("5d")


class SharedGround:
    """A robot whose base is not running stands where it last was, or at its start."""

    def __init__(self, folder: Path, scenario: Scenario, name: str) -> None:
        self._folder, self._name = folder, name
        self.others = {
            each.name: Body(load_robot(each.robot, Documents()).footprint, scenario.seen_by(each.name).start_pose)
            for each in scenario.robots
            if each.name != name
        }

    def exchange(self, own: Body) -> dict[str, Body]:
        """Writes where this robot is, and reads where the others are."""
        if self.others:
            draft = self._folder / f".{self._name}"
            draft.write_bytes(_STATE.pack(*astuple(own.pose), own.linear, own.angular))
            draft.replace(self._folder / f"{self._name}.pose")
        for name, body in self.others.items():
            path = self._folder / f"{name}.pose"
            if path.exists():
                x, y, yaw, linear, angular = _STATE.unpack(path.read_bytes())
                self.others[name] = replace(body, pose=Pose2D(x, y, yaw), linear=linear, angular=angular)
        return {name: replace(body, time=own.time) for name, body in self.others.items()}
