"""Finds when a robot stopped, slowed or swerved, and what could have made it, from the simulator's truth alone."""

import math
from dataclasses import dataclass

import shapely

from musher.base.messages.world import Pose2D
from musher.recording.analysis.bodies import rectangle
from musher.sim.scenario import Scenario

CRUISING, SLOWED, STOPPED = 0.85, 0.6, 0.03  # m/s
STOPS_WITHIN = 2.5  # seconds; a slowing that ends so soon in a stop is that stop
SWERVED, STRAIGHT = math.radians(20), math.radians(8)  # from the bearing of the goal
ARRIVING = 2.0  # metres from the goal, where it brakes for that
ROOM = 1.3  # from the robot's centre: half its diagonal, and 0.7 m
FORESIGHT = 6.0  # seconds
HINDSIGHT = 2.0
HEADWAY = 1.0  # seconds that a careful driver leaves to other traffic
SPEED = 1.0
PERSON = 0.6  # the most across


@dataclass(frozen=True)
class Sample:
    """The robot's true state."""

    time: float
    pose: Pose2D
    speed: float


@dataclass(frozen=True)
class Event:
    """What an onlooker would ask about."""

    verb: str  # stop, slow down or swerve
    at: Sample


@dataclass(frozen=True)
class Body:
    """A thing of the scenario."""

    kind: str  # car, person or obstacle
    index: int  # among the scenario's traffic, or its obstacles


def events_of(track: list[Sample], goal: tuple[float, float]) -> list[Event]:
    """Each counts only after the robot has been driving freely."""
    events: list[Event] = []
    was_cruising = was_moving = was_straight = False
    for sample in track:
        pose = sample.pose
        if math.dist((pose.x, pose.y), goal) < ARRIVING:
            break
        off_course = abs(math.remainder(pose.yaw - math.atan2(goal[1] - pose.y, goal[0] - pose.x), math.tau))
        if was_moving and abs(sample.speed) < STOPPED:
            events = [each for each in events if each.verb != "slow down" or sample.time - each.at.time > STOPS_WITHIN]
            events.append(Event("stop", sample))
            was_moving = False
        if was_cruising and sample.speed < SLOWED:
            events.append(Event("slow down", sample))
            was_cruising = False
        if was_straight and off_course > SWERVED:
            events.append(Event("swerve", sample))
            was_straight = False
        was_cruising |= sample.speed > CRUISING
        was_moving |= sample.speed > SLOWED
        was_straight |= off_course < STRAIGHT and sample.speed > SLOWED
    return events


def bodies_of(scenario: Scenario) -> list[Body]:
    """All its traffic and obstacles."""
    movers = [
        Body("person" if max(each.length, each.width) <= PERSON else "car", index)
        for index, each in enumerate(scenario.traffic)
    ]
    return movers + [Body("obstacle", index) for index in range(len(scenario.obstacles))]


def ground_of(body: Body, scenario: Scenario, time: float) -> shapely.Geometry:
    """What it covers then. It is empty for an obstacle that is not there."""
    if body.kind == "obstacle":
        box = scenario.obstacles[body.index].box
        return rectangle(box.pose, box.length, box.width) if box.present(time) else shapely.Polygon()
    mover = scenario.traffic[body.index]
    return rectangle(mover.at(time)[0], mover.length, mover.width)


def is_in_the_way(body: Body, scenario: Scenario, track: list[Sample], time: float, goal: tuple[float, float]) -> bool:
    """Whether the robot would have come near it, had it driven on from just before then: ahead, or to the goal."""
    for start in (each for each in track[::10] if time - HINDSIGHT <= each.time <= time):
        pose = start.pose
        for course in (pose.yaw, math.atan2(goal[1] - pose.y, goal[0] - pose.x)):
            for step in range(round(4 * (FORESIGHT + HINDSIGHT))):
                later = step / 4
                at = shapely.Point(pose.x + SPEED * later * math.cos(course), pose.y + SPEED * later * math.sin(course))
                # Nobody foresees that an obstacle will come or go.
                moments = [0.0] if body.kind == "obstacle" else [later - HEADWAY, later, later + HEADWAY]
                if any(ground_of(body, scenario, start.time + each).distance(at) < ROOM for each in moments):
                    return True
    return False
