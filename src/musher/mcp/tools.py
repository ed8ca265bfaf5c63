"""The tools. Their docstrings are what a model reads. The robot itself refuses what an MCP client may not do."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Annotated, Any

from mcp.server.mcpserver import Context, Image
from mcp.types import CallToolResult, TextContent
from pydantic import Field

from musher.base.geometry import distance
from musher.base.messages import world
from musher.base.messages.dialogue import MAX_UTTERANCE, Outcome
from musher.client.arguments import MAX_CORNERS, MAX_STOPS, destination
from musher.client.command import Command
from musher.client.errors import InvalidArgumentError
from musher.client.results import Result
from musher.client.robot import ANSWER_TIMEOUT, TRIP_TIMEOUT, Robot
from musher.explain.rule_answers import rules_of
from musher.mcp.answers import NUMERIC, Circle, Ending, Explanation, Ground, Point, Rehearsal, Status, Zone
from musher.mcp.following import followed

MAX_ZONES_LISTED = 100

Call = Context[Any, Any]
PlaceName = Annotated[str | None, Field(description="A name from `places`. Give either this, or x and y")]
East = Annotated[float | None, Field(description="Metres east", allow_inf_nan=False), NUMERIC]
North = Annotated[float | None, Field(description="Metres north", allow_inf_nan=False), NUMERIC]
Heading = Annotated[
    float | None,
    Field(description="The way to face there: radians, counter-clockwise from east", ge=-6.3, le=6.3),
    NUMERIC,
]
Seconds = Annotated[
    float, Field(description="Seconds, after which the robot gives up and stops", gt=0, le=86400), NUMERIC
]


class Tools:
    """Each public method is a tool."""

    def __init__(self, robot_for: Callable[[Call], Awaitable[Robot]]) -> None:
        self._robot_for = robot_for

    async def go_to(
        self,
        ctx: Call,
        place: PlaceName = None,
        x: East = None,
        y: North = None,
        yaw: Heading = None,
        timeout: Seconds = TRIP_TIMEOUT,
    ) -> Ending:
        """Drive to a named place, or to the point x, y. The robot finds its own way round obstacles and forbidden
        areas. This returns when the trip has ended, and replaces any trip under way."""
        robot = await self._robot_for(ctx)
        target = _target(robot, place, x, y)
        result = await _ended(ctx, robot, robot.start_go_to(target, yaw=yaw), timeout)
        return Ending.of(result, await _nearest_if_refused(robot, result, [target]))

    async def follow_route(
        self,
        ctx: Call,
        stops: Annotated[
            list[str | Point], Field(description="Places' names and points", min_length=1, max_length=MAX_STOPS)
        ],
        timeout: Seconds = TRIP_TIMEOUT,
    ) -> Ending:
        """Drive to several places or points in turn. If the site rules out any of them, the robot does not set off."""
        robot = await self._robot_for(ctx)
        targets = [destination(stop, None, robot.places) for stop in stops]
        result = await _ended(ctx, robot, robot.start_follow_route(targets), timeout)
        return Ending.of(result, await _nearest_if_refused(robot, result, targets))

    async def say(
        self,
        ctx: Call,
        text: Annotated[str, Field(max_length=MAX_UTTERANCE)],
        timeout: Seconds = TRIP_TIMEOUT,
    ) -> Annotated[CallToolResult, Ending]:
        """Give a command or ask a question in plain English, such as "forward 2 m", "turn left", "go slowly to the
        shed", "take a picture" or "help", which lists this robot's own commands."""
        robot = await self._robot_for(ctx)
        result = await _ended(ctx, robot, robot.start_say(text), timeout)
        ending = Ending.of(result, await _nearest_if_refused(robot, result, _points_in(result.goals)))
        images = [Image(data=picture.jpeg, format="jpeg").to_image_content() for picture in result.pictures]
        return CallToolResult(
            content=[TextContent(type="text", text=ending.model_dump_json(indent=2)), *images],
            structured_content=ending.model_dump(mode="json"),
        )

    async def stop(self, ctx: Call) -> Ending:
        """Stop the robot at once, whatever it is doing. Your next goal lifts this stop."""
        robot = await self._robot_for(ctx)
        return Ending.of(await _ended(ctx, robot, robot.start_stop()))

    async def state(self, ctx: Call) -> Status:
        """Where the robot is, whether it moves, its battery, and anything that holds it."""
        robot = await self._robot_for(ctx)
        return Status.of(robot.state, robot.name)

    async def places(self, ctx: Call) -> Ground:
        """The named places, the forbidden zones, the site's other rules and its bounds."""
        robot = await self._robot_for(ctx)
        site, pose = robot.site, robot.pose
        zones = sorted(site.zones, key=lambda zone: min(distance(corner, pose) for corner in zone.points))
        return Ground(
            places={name: Point.of(place) for name, place in robot.places.items()},
            zones=[Zone.of(zone) for zone in zones[:MAX_ZONES_LISTED]],
            zones_left_out=len(zones[MAX_ZONES_LISTED:]),
            rules=rules_of(site),
            bounds=[Point.of(corner) for corner in site.bounds or site.map_edge],
        )

    async def map(
        self,
        ctx: Call,
        radius: Annotated[
            float | None, Field(description="Show only so many metres round the robot", ge=1, le=1e4), NUMERIC
        ] = None,
    ) -> Image:
        """A picture of the site, with the robot, the places, the forbidden zones and what the lidar sees."""
        robot = await self._robot_for(ctx)
        return Image(data=await asyncio.to_thread(robot.picture, radius), format="png")

    async def what_if(self, ctx: Call, place: PlaceName = None, x: East = None, y: North = None) -> Rehearsal:
        """Ask whether the site allows a trip to a place or a point. The robot does not move."""
        robot = await self._robot_for(ctx)
        target = _target(robot, place, x, y)
        result = await _ended(ctx, robot, robot.start_what_if(target))
        nearest = await _nearest_if_refused(robot, result, [target])
        return Rehearsal(allowed=result.ok, reason=result.reason, nearest_allowed=nearest)

    async def why(self, ctx: Call) -> Explanation:
        """Why the robot stopped, refused or waits, and who gave its last goal."""
        robot = await self._robot_for(ctx)
        result = await _ended(ctx, robot, robot.start_why())
        return Explanation(answer=result.reason, evidence=list(result.evidence))

    async def add_zone(
        self,
        ctx: Call,
        name: str,
        circle: Circle | None = None,
        polygon: Annotated[list[Point] | None, Field(min_length=3, max_length=MAX_CORNERS)] = None,
    ) -> Ending:
        """Forbid an area: a circle or a polygon. It holds at once, and only the operator can remove it."""
        robot = await self._robot_for(ctx)
        command = robot.start_add_zone(
            name,
            circle=(circle.x, circle.y, circle.radius) if circle else None,
            polygon=[(corner.x, corner.y) for corner in polygon] if polygon else None,
        )
        return Ending.of(await _ended(ctx, robot, command))


def _target(robot: Robot, place: str | None, x: float | None, y: float | None) -> str | world.Point2D:
    if place and x is None and y is None:
        return destination(place, None, robot.places)
    if not place and x is not None and y is not None:
        return destination(x, y, robot.places)
    raise InvalidArgumentError("give either place, or both x and y, and leave the other out")


async def _ended(call: Call, robot: Robot, command: Command, timeout: float = ANSWER_TIMEOUT) -> Result:
    return await followed(robot, command, timeout, call.report_progress)


def _points_in(goals: Sequence[str]) -> list[world.Point2D]:
    """Where words send the robot, of those goals that name a point."""
    found = (re.fullmatch(r"goto\((-?[0-9]{1,5}(?:\.[0-9]+)?),(-?[0-9]{1,5}(?:\.[0-9]+)?)\)", goal) for goal in goals)
    return [world.Point2D(float(each[1]), float(each[2])) for each in found if each]


async def _nearest_if_refused(robot: Robot, result: Result, targets: Sequence[str | world.Point2D]) -> Point | None:
    """For the first target that the site rules out. A refusal may have another cause, such as a halt."""
    if result.outcome != Outcome.REFUSED:
        return None
    for target in targets:
        point = robot.places.get(target) if isinstance(target, str) else target
        if point is None:
            return None
        nearest = await asyncio.to_thread(partial(robot.nearest_allowed, point.x, point.y))
        if nearest != world.Point2D(point.x, point.y):
            return Point.of(nearest) if nearest else None
    return None
