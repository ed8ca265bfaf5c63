"""The last word on every command: pass it, slow it or stop it."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from musher.guard.envelope import Envelope, Velocity
from musher.messages.control import Proposal
from musher.messages.world import Pose2D, Site
from musher.world.geometry import Floats, spoken, to_local, to_parent
from musher.world.keepout import Keepout
from musher.world.robot import Robot
from musher.world.senses import Senses

MAX_COMMAND_AGE = 0.3
SCAN_MARGIN = 0.05
MODEL_MARGIN = 0.03  # for the gaps between sampled poses and edge points, and a base that differs from its profile
SCALES = (0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8)
TILE = 2.0
_HERE = np.zeros((1, 3))


@dataclass(frozen=True)
class Verdict:
    choice: str  # pass, slow or stop
    rule: str = ""
    reason: str = ""
    linear: float = 0.0
    angular: float = 0.0


@dataclass(frozen=True, eq=False)
class _Hazard:
    rule: str
    points: Floats  # in the robot's frame
    margin: float
    owners: NDArray[np.intp] | None = None


class Guard:
    def __init__(self, robot: Robot, site: Site) -> None:
        self.senses = Senses(robot)
        self._robot = robot
        self._keepout = Keepout(site)
        self._envelope = Envelope(robot)
        self._tile: tuple[int, int, int] | None = None
        self._edges = np.empty((0, 2)), np.empty(0, np.intp)
        self._stopped_at = -math.inf
        self._stopped_by = ""
        self._released_at = -math.inf

    def stop(self, time: float, source: str) -> None:
        self._stopped_at, self._stopped_by = max(time, self._stopped_at), source

    def release(self, time: float) -> None:
        """Lifts a stop for a goal that was given after it. Comparing times makes the order of arrival irrelevant."""
        self._released_at = max(time, self._released_at)

    def judge(self, now: float, command: Proposal | None) -> Verdict:
        if self._stopped_by and self._released_at <= self._stopped_at:
            return Verdict("stop", "stop", f"I was told to stop by {self._stopped_by}")
        pose = self.senses.pose_at(now)
        if (fault := self.senses.fault(now)) or pose is None:
            return Verdict("stop", "sensors", fault)
        if command is None or not (command.linear or command.angular):
            return Verdict("pass")
        if not abs(now - command.time) <= MAX_COMMAND_AGE:
            return Verdict("stop", "stale_command", "commands from the gate are not arriving")
        if not math.isfinite(command.linear + command.angular):
            return Verdict("stop", "invalid_command", "the command is not a finite velocity")
        if inside := self._keepout.touching(self._robot.footprint, pose):
            return Verdict("stop", "inside", f"I am already across the edge of {inside}")
        return self._fastest_safe(pose, self._within_limits(command))

    def _within_limits(self, command: Proposal) -> Velocity:
        top = self._robot.max_linear if command.linear > 0 else min(self._robot.max_reverse, self._robot.max_linear)
        excess = max(1.0, abs(command.linear) / top, abs(command.angular) / self._robot.max_angular)
        return command.linear / excess, command.angular / excess

    def _fastest_safe(self, pose: Pose2D, command: Velocity) -> Verdict:
        """Scales both speeds alike, so that a slowed robot stays on the curve that was asked for."""
        hazards = self._hazards(pose, self._envelope.reach(self.senses.velocity, command))
        if (objection := self._objection(hazards, command, pose)) is None:
            return Verdict("pass", "", "", *command)
        verdict, low, high = Verdict("stop", *objection), 0, len(SCALES)
        while low < high:
            middle = (low + high) // 2
            slower = command[0] * SCALES[middle], command[1] * SCALES[middle]
            if self._objection(hazards, slower, None) is None:
                verdict, low = Verdict("slow", *objection, *slower), middle + 1
            else:
                high = middle
        return verdict

    def _objection(self, hazards: list[_Hazard], command: Velocity, pose: Pose2D | None) -> tuple[str, str] | None:
        """The rule that the command's stopping path breaks, with the reason in words if a pose is given."""
        if not hazards:
            return None
        path, footprint = self._envelope.poses(self.senses.velocity, command), self._robot.footprint
        for hazard in hazards:
            near = np.flatnonzero(footprint.within_reach(path, hazard.points, hazard.margin))
            clearances = footprint.clearances(path, hazard.points[near])
            least = clearances.min()
            # A robot that is already within the margin may still move, as long as it gets no closer.
            if least < hazard.margin and not 0 < footprint.clearances(_HERE, hazard.points[near])[0] <= least + 1e-6:
                return hazard.rule, self._describe(hazard, near, path[clearances.argmin()], pose) if pose else ""
        return None

    def _hazards(self, pose: Pose2D, reach: float) -> list[_Hazard]:
        margin = self._robot.pose_error + MODEL_MARGIN
        edges, owners = self._edges_near(pose, reach + margin)
        hazards = []
        if (near := np.hypot(edges[:, 0] - pose.x, edges[:, 1] - pose.y) < reach + margin).any():
            hazards.append(_Hazard("keepout", to_local(pose, edges[near]), margin, owners[near]))
        if sweep := self.senses.sweep:
            returns = sweep.points[np.hypot(sweep.points[:, 0], sweep.points[:, 1]) < reach + SCAN_MARGIN]
            if len(returns):
                then = self.senses.pose_at(sweep.time) or pose
                hazards.append(_Hazard("obstacle", to_local(pose, to_parent(then, returns)), SCAN_MARGIN))
        return hazards

    def _edges_near(self, pose: Pose2D, reach: float) -> tuple[Floats, NDArray[np.intp]]:
        column, row, rings = math.floor(pose.x / TILE), math.floor(pose.y / TILE), max(2, math.ceil(reach / TILE))
        if self._tile != (column, row, rings):
            self._tile = column, row, rings
            window = (
                (column - rings) * TILE,
                (row - rings) * TILE,
                (column + 1 + rings) * TILE,
                (row + 1 + rings) * TILE,
            )
            self._edges = self._keepout.edges(window)
        return self._edges

    def _describe(self, hazard: _Hazard, near: NDArray[np.intp], worst: Floats, pose: Pose2D) -> str:
        local = to_local(Pose2D(*worst), hazard.points[near])
        nearest = near[self._robot.footprint.squared_gaps(local[:, 0], local[:, 1]).argmin()]
        if hazard.owners is None:
            what = f"an obstacle at {spoken(*to_parent(pose, hazard.points[nearest]).round(1))}"
        else:
            what = self._keepout.names[hazard.owners[nearest]]
        return f"I could not have stopped {hazard.margin:.2f} m short of {what}"
