"""One page's WebSocket."""

import asyncio
import json
from collections import deque
from typing import Any

from aiohttp import WSMsgType, web

from musher.console.frames import Frames, frame_message
from musher.console.page_commands import PageCommands, RateLimit, parse_request
from musher.console.shown_robot import ShownRobots

MAX_MESSAGE = 8192
MAX_MESSAGES = 60  # a second
MAX_NOTICES = 16  # that wait to be sent


class PageConnection:
    """Only the latest request for a frame is kept, so a page always gets an answer, and never an old one."""

    def __init__(self, robots: ShownRobots, frames: Frames) -> None:
        self._robots = robots
        self._frames = frames
        self._commands = PageCommands(robots)
        self._page = web.WebSocketResponse(max_msg_size=MAX_MESSAGE, heartbeat=10.0, compress=False)
        self._notices = deque[str](maxlen=MAX_NOTICES)
        self._wanted: tuple[str, float | None] | None = None  # a robot, and a moment
        self._last_stop = 0.0
        self._has_work = asyncio.Event()

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        """Until the page goes."""
        await self._page.prepare(request)
        # Sending has a task of its own, so a page that does not read can still be heard to say stop.
        sender = asyncio.create_task(self._answer())
        rate = RateLimit(MAX_MESSAGES)
        try:
            async for message in self._page:
                asked = parse_request(message.data) if message.type is WSMsgType.TEXT else {}
                self._commands.stop_if_asked(asked)
                if rate.admits():
                    self._take(asked)
                else:
                    await self._page.close(code=1008, message=f"over {MAX_MESSAGES} messages a second".encode())
        finally:
            sender.cancel()
        return self._page

    def _take(self, asked: dict[str, Any]) -> None:
        match asked:
            case {"frame": float() | None as seconds}:
                name = str(asked.get("robot"))
                self._wanted = name if name in self._robots else next(iter(self._robots)), seconds
            case _:
                self._notices += filter(None, [self._commands.send(asked)])
                if isinstance(asked.get("stop"), float):
                    self._last_stop = asked["stop"]
                    self._frames.make_way()
        self._has_work.set()

    async def _answer(self) -> None:
        sent: dict[str, str] = {}
        try:
            while await self._has_work.wait():
                self._has_work.clear()
                while self._notices:
                    await self._page.send_str(json.dumps({"notice": self._notices.popleft()}))
                if self._wanted:
                    wanted, self._wanted, last_stop = self._wanted, None, self._last_stop
                    sections = await self._frames.sections(*wanted)
                    await self._page.send_str(frame_message(sections, sent, last_stop))
                    sent = sections
        except ConnectionError:
            return
