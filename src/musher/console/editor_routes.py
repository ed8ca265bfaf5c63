"""What the site editor's page may read and change."""

import asyncio
import math
import uuid
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

from aiohttp import web

from musher.base.files.documents import InputError
from musher.base.messages.world import Pose2D, Site, SiteAddition, ZoneRemoval
from musher.base.robot_profile import RobotProfile
from musher.console.drawing import drawn_robot, drawn_site
from musher.console.page_commands import parse_request
from musher.console.site_draft import ItemKind, SiteDraft
from musher.navigation.margins import margin_for
from musher.site.keepout import Keepout

TellGuards = Callable[[SiteAddition | ZoneRemoval], None]
MAX_REQUEST = 65_536
_HEADINGS = [math.tau * index / 8 for index in range(8)]
_AT_ONCE = "It has been sent to the robots too: the console's map shows what they hold."
_AT_NEXT_START = "It takes effect when a robot is next started with this file."


class EditorRoutes:
    """Beside running robots, what tightens the site also goes to their guards at once."""

    def __init__(
        self, open_draft: Callable[[], SiteDraft], robot: RobotProfile, tell_guards: TellGuards | None = None
    ) -> None:
        self._open_draft = open_draft
        self._robot = robot
        self._tell_guards = tell_guards
        self._working = asyncio.Lock()
        self.routes = [web.get("/site", self._show), web.post("/site", self._change)]

    @cached_property
    def _draft(self) -> SiteDraft:
        return self._open_draft()

    async def _show(self, _: web.Request) -> web.Response:
        return await self._respond(lambda: "")

    async def _change(self, request: web.Request) -> web.Response:
        asked = parse_request(await request.clone(client_max_size=MAX_REQUEST).text())
        return await self._respond(lambda: self._apply(asked))

    async def _respond(self, work: Callable[[], str]) -> web.Response:
        """On a thread, since a large map takes seconds to read and a STOP must not wait."""
        async with self._working:
            try:
                return web.json_response(await asyncio.to_thread(lambda: {"notice": work()} | self._shown()))
            except InputError as error:
                return web.json_response({"refusal": error.cause}, status=422)

    def _shown(self) -> dict[str, Any]:
        draft = self._draft
        return {
            "file": str(draft.path),
            "version": draft.version,
            "site": drawn_site(draft.site()),
            "items": draft.items(),
            "margin": margin_for(self._robot),
            "robot": drawn_robot(self._robot),
            "live": self._tell_guards is not None,
        }

    def _apply(self, asked: dict[str, Any]) -> str:
        if asked.get("version") != self._draft.version:
            raise InputError("the file has changed since this page read it; reload the page")
        match asked:
            case {"add": str(kind), "name": str(name), "fields": dict(fields)} if kind in list(ItemKind):
                return self._add(ItemKind(kind), name.strip(), fields)
            case {"remove": str(kind), "index": float(index)} if kind in list(ItemKind):
                if asked.get("confirmed") is not True:
                    raise InputError("a removal needs the operator's confirmation")
                return self._remove(ItemKind(kind), round(index))
        raise InputError("that is no change that the editor knows")

    def _add(self, kind: ItemKind, name: str, fields: dict[str, Any]) -> str:
        if not name or not name.isprintable():
            raise InputError("it needs a name")
        site = self._draft.add(kind, name, fields)
        effect = _AT_NEXT_START
        if self._tell_guards and kind is not ItemKind.ONE_WAY:  # a guard takes no aisle while it runs
            self._tell_guards(_addition(site, name))
            effect = _AT_ONCE
        return f"Saved {name}. {effect}{self._out_of_reach(site)}"

    def _out_of_reach(self, site: Site) -> str:
        """A place in a forbidden area is legal, and is seldom meant."""
        keepout = Keepout(replace(site, zones=[zone for zone in site.zones if not zone.is_timed]))
        footprint = self._robot.footprint
        names = [
            place.name
            for place in site.places
            if all(keepout.touching(footprint, Pose2D(place.x, place.y, yaw)) for yaw in _HEADINGS)
        ]
        return f" The robot does not fit at: {', '.join(names)}." if names else ""

    def _remove(self, kind: ItemKind, index: int) -> str:
        name = self._draft.remove(kind, index)
        if self._tell_guards and kind in (ItemKind.FORBIDDEN, ItemKind.SLOW):
            self._tell_guards(ZoneRemoval(0.0, uuid.uuid4().hex, name))  # the guard keeps a copy of what it was told
        return f"Removed {name}. {_AT_NEXT_START}"


def _addition(site: Site, name: str) -> SiteAddition:
    return SiteAddition(
        0.0,
        uuid.uuid4().hex,
        zones=[zone for zone in site.zones if zone.name == name],
        places=[place for place in site.places if place.name == name],
        rules=[rule for rule in site.rules if any(zone.name == name for zone in rule.zones)],
    )
