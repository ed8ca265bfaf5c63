"""Serves the page and its WebSocket, on a thread of its own. A page gets a frame only when it has asked for one."""

import asyncio
import json
import math
import threading
import time
from collections.abc import Awaitable, Callable
from typing import Any

from aiohttp import WSMsgType, web

from musher.client.operator import OperatorClient
from musher.console import page_data
from musher.console.access import Access, Address
from musher.console.console_state import ConsoleState
from musher.console.page_commands import UNKNOWN, PageCommands, RateLimit, parse_request
from musher.console.report import static
from musher.console.voice_routes import VoiceRoutes

MAX_MESSAGE = 8192
MAX_CLIENTS = 32
MAX_MESSAGES = 60  # a second, from one page
FRAME_PERIOD = 0.1
_FILES = {"/": "console.html"} | {
    f"/{name}": name for name in ("console.js", "panels.js", "voice.js", "draw.js", "style.css")
}
_TYPES = {"html": "text/html", "js": "text/javascript", "css": "text/css"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
_REPORT_HEADERS = _HEADERS | {"Content-Security-Policy": "frame-ancestors 'none'"}  # the page holds the rest


class ConsoleServer:
    """Shows `state` to the pages, and lets them command `robot`. A recording has none.

    A `report` is served in the place of the console, for a bag that has no trace to show.
    """

    def __init__(
        self, state: ConsoleState, address: str, robot: OperatorClient | None = None, report: str = ""
    ) -> None:
        self._report = report
        self._state = state
        self._robot = robot
        self._address = Address.of(address)
        self._access = Access(self._address)
        self._socket = self._address.listen()
        self._cookie = f"musher_{self._address.port}"
        self._built: dict[str, str] = {}
        self._built_at = -math.inf
        self._pages: set[web.WebSocketResponse] = set()
        self._loop = asyncio.new_event_loop()
        self._closing = asyncio.Event()
        self._thread = threading.Thread(target=self._loop.run_until_complete, args=(self._serve(),), daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Drops the pages, and ends the thread."""
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join(2.0)

    async def _serve(self) -> None:
        @web.middleware
        async def admit(
            request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
        ) -> web.StreamResponse:
            token = request.query.get("token") or request.cookies.get(self._cookie, "")
            if refusal := self._access.refusal(request.headers, token):
                return web.Response(status=403, text=refusal)
            return await handler(request)

        app = web.Application(middlewares=[admit], client_max_size=MAX_MESSAGE)
        app.add_routes([web.get("/socket", self._converse), *(web.get(path, self._file) for path in _FILES)])
        app.add_routes([web.get("/picture", self._picture), *VoiceRoutes(self._state, self._robot).routes])
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
        await runner.setup()
        await web.SockSite(runner, self._socket).start()
        await self._closing.wait()
        await runner.cleanup()

    async def _file(self, request: web.Request) -> web.Response:
        name = _FILES[request.path]
        if self._report and request.path == "/":
            response = web.Response(text=self._report, content_type="text/html", headers=_REPORT_HEADERS)
        else:
            response = web.Response(text=static(name), content_type=_TYPES[name.rpartition(".")[2]], headers=_HEADERS)
        if self._access.token:
            response.set_cookie(self._cookie, self._access.token, httponly=True, samesite="Strict")
        return response

    async def _picture(self, request: web.Request) -> web.Response:
        index = request.query.get("index", "")[:9]
        with self._state.lock:
            picture = self._state.pictures.get(int(index)) if index.isdecimal() else None
        if picture is None:
            raise web.HTTPNotFound(text="There is no such picture.")
        return web.Response(body=picture.jpeg.tobytes(), content_type="image/jpeg", headers=_HEADERS)

    async def _converse(self, request: web.Request) -> web.StreamResponse:
        if len(self._pages) >= MAX_CLIENTS:
            return web.Response(status=503, text=f"The limit is {MAX_CLIENTS} pages.")
        page = web.WebSocketResponse(max_msg_size=MAX_MESSAGE, heartbeat=10.0, compress=False)
        await page.prepare(request)
        to_answer = asyncio.Queue[dict[str, Any]](4)
        # Sending has a task of its own, so a page that does not read can still be heard to say stop.
        sender = asyncio.create_task(self._answer(page, to_answer))
        self._pages.add(page)
        try:
            await self._listen(page, to_answer)
        finally:
            self._pages.discard(page)
            sender.cancel()
        return page

    async def _listen(self, page: web.WebSocketResponse, to_answer: asyncio.Queue[dict[str, Any]]) -> None:
        commands = PageCommands(self._robot)
        rate = RateLimit(MAX_MESSAGES)
        async for message in page:
            request = parse_request(message.data) if message.type is WSMsgType.TEXT else {}
            commands.stop_if_asked(request)
            if not rate.admits():
                await page.close(code=1008, message=f"over {MAX_MESSAGES} messages a second".encode())
                continue
            if "frame" not in request and "explain" not in request:
                notice = commands.send(request)
                if not notice:
                    continue
                request = {"notice": notice}
            if not to_answer.full():
                to_answer.put_nowait(request)

    async def _answer(self, page: web.WebSocketResponse, to_answer: asyncio.Queue[dict[str, Any]]) -> None:
        sent: dict[str, str] = {}
        while not page.closed:
            match await to_answer.get():
                case {"frame": float() | None as seconds}:
                    sections = self._sections(seconds)
                    text = _frame_message(sections, sent)
                    sent = sections
                case {"explain": float(seconds)}:
                    with self._state.lock:
                        text = json.dumps({"explanation": page_data.explanation(self._state, seconds)})
                case other:
                    text = json.dumps({"notice": str(other.get("notice", UNKNOWN))})
            try:
                await page.send_str(text)
            except ConnectionError:
                return

    def _sections(self, seconds: float | None) -> dict[str, str]:
        """All the pages of a live robot share one frame."""
        state = self._state
        if state.live and time.monotonic() - self._built_at < FRAME_PERIOD:
            return self._built
        with state.lock:
            moment = state.now
            if not state.live:
                asked_for = state.history.began + (seconds or 0.0)
                moment = min(max(asked_for, state.earliest), state.now)
            frame = page_data.frame(state, moment)
        self._built_at = time.monotonic()
        self._built = {key: json.dumps(section, separators=(",", ":")) for key, section in frame.items()}
        return self._built


def _frame_message(sections: dict[str, str], sent: dict[str, str]) -> str:
    """The clock, and the sections that differ from those last sent. Each is JSON already."""
    changed = [f'"{key}":{text}' for key, text in sections.items() if key == "clock" or sent.get(key) != text]
    return f'{{"sent":{time.monotonic():.2f},"frame":{{{",".join(changed)}}}}}'
