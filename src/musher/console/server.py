"""Serves the page and its WebSocket, on a thread of its own. A page gets a frame only when it has asked for one."""

import asyncio
import json
import math
import queue
import threading
import time
import uuid
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any

from aiohttp import WSMsgType, web

from musher.base.component import Messages
from musher.base.goal_text import goal
from musher.base.messages import topics
from musher.base.messages.control import COMMAND_LIFETIME, Stop
from musher.base.messages.dialogue import Utterance
from musher.console import page_data
from musher.console.access import Access, Address
from musher.console.console_state import ConsoleState
from musher.console.report import static

MAX_MESSAGE = 8192
MAX_CLIENTS = 32
MAX_ORDERS, MAX_MESSAGES = 5, 60  # a second, from one page; a stop is never refused
RATE_PERIOD = 1.0
FRAME_PERIOD = 0.1
_UNKNOWN = "That is no message that the console knows."
_FILES = {"/": "console.html"} | {f"/{name}": name for name in ("console.js", "panels.js", "draw.js", "style.css")}
_TYPES = {"html": "text/html", "js": "text/javascript", "css": "text/css"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class ConsoleServer:
    def __init__(self, console_state: ConsoleState, address: str) -> None:
        self._console_state, self._address = console_state, Address.of(address)
        self._access, self._socket = Access(self._address), self._address.listen()
        self._cookie = f"musher_{self._address.port}"
        self._orders: queue.SimpleQueue[tuple[Any, Any]] = queue.SimpleQueue()
        self._built, self._built_at = dict[str, str](), -math.inf
        self._sockets: set[web.WebSocketResponse] = set()
        self._loop, self._closing = asyncio.new_event_loop(), asyncio.Event()
        self._thread = threading.Thread(target=self._loop.run_until_complete, args=(self._serve(),), daemon=True)
        self._thread.start()

    def mail(self) -> Messages:
        """What the pages have asked of the robot, for the host to publish."""
        return [self._orders.get() for _ in range(self._orders.qsize())]

    def close(self) -> None:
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
        await (runner := web.AppRunner(app, access_log=None, shutdown_timeout=0.2)).setup()
        await web.SockSite(runner, self._socket).start()
        await self._closing.wait()
        await runner.cleanup()

    async def _file(self, request: web.Request) -> web.Response:
        name = _FILES[request.path]
        response = web.Response(text=static(name), content_type=_TYPES[name.rpartition(".")[2]], headers=_HEADERS)
        if self._access.token:
            response.set_cookie(self._cookie, self._access.token, httponly=True, samesite="Strict")
        return response

    async def _converse(self, request: web.Request) -> web.StreamResponse:
        if len(self._sockets) >= MAX_CLIENTS:
            return web.Response(status=503, text=f"The limit is {MAX_CLIENTS} pages.")
        await (line := web.WebSocketResponse(max_msg_size=MAX_MESSAGE, heartbeat=10.0, compress=False)).prepare(request)
        wanted = asyncio.Queue[dict[str, Any]](4)
        heard, ordered = deque[float](maxlen=MAX_MESSAGES), deque[float](maxlen=MAX_ORDERS)
        # Sending has a task of its own, so a page that does not read can still be heard to say stop.
        sender = asyncio.create_task(self._send(line, wanted))
        self._sockets.add(line)
        try:
            async for message in line:
                asked = _parsed(message.data) if message.type is WSMsgType.TEXT else {}
                if "stop" in asked and self._console_state.live:
                    self._orders.put((topics.STOPS, Stop(0.0, "the console")))
                if _is_too_often(heard):
                    await line.close(code=1008, message=f"over {MAX_MESSAGES} messages a second".encode())
                    continue
                reply = asked if "frame" in asked or "explain" in asked else self._order(asked, ordered)
                if reply and not wanted.full():
                    wanted.put_nowait(reply)
        finally:
            self._sockets.discard(line)
            sender.cancel()
        return line

    def _order(self, asked: dict[str, Any], ordered: deque[float]) -> dict[str, Any] | None:
        """Returns a notice for the page, if it is refused. Only numbers go into a goal."""
        match asked:
            case {"stop": _}:
                text, direct = "stop", False
            case {"say": str(text)}:
                text, direct = text.encode(errors="replace").decode().replace("\0", ""), False
            case {"goto": [float(x), float(y)]}:
                text, direct = goal("goto", round(x, 2), round(y, 2)), True
            case {"approve": float(number)} | {"remove": float(number)}:
                text, direct = f"rule_on_plan({'approve' if 'approve' in asked else 'remove'}, {number:.0f})", True
            case _:
                return {"notice": _UNKNOWN}
        if not self._console_state.live:
            return {"notice": "This is a recording, and takes no commands."}
        # A page quotes the last frame that it got, so a command that sat in a stalled connection shows its age.
        after = asked.get("after")
        if "stop" not in asked and isinstance(after, float) and time.monotonic() - after > COMMAND_LIFETIME:
            return {"notice": "That was NOT carried out: the connection had stalled, so it has expired."}
        if "stop" not in asked and _is_too_often(ordered):
            return {"notice": f"That was not sent: the limit is {MAX_ORDERS} commands a second."}
        self._orders.put((topics.UTTERANCES, Utterance(0.0, uuid.uuid4().hex, text, direct)))
        return None

    async def _send(self, line: web.WebSocketResponse, wanted: asyncio.Queue[dict[str, Any]]) -> None:
        sent: dict[str, str] = {}
        while not line.closed:
            match await wanted.get():
                case {"frame": float() | None as seconds}:
                    sections = self._sections(seconds)
                    changed = [
                        f'"{key}":{text}' for key, text in sections.items() if key == "clock" or sent.get(key) != text
                    ]
                    sent, text = sections, f'{{"sent":{time.monotonic():.2f},"frame":{{{",".join(changed)}}}}}'
                case {"explain": float(seconds)}:
                    with self._console_state.lock:
                        text = json.dumps({"explanation": page_data.explanation(self._console_state, seconds)})
                case other:
                    text = json.dumps({"notice": str(other.get("notice", _UNKNOWN))})
            try:
                await line.send_str(text)
            except ConnectionError:
                return

    def _sections(self, seconds: float | None) -> dict[str, str]:
        """All the pages of a live robot share one frame."""
        console_state = self._console_state
        if not console_state.live or time.monotonic() - self._built_at >= FRAME_PERIOD:
            with console_state.lock:
                asked_for = max(console_state.history.began + (seconds or 0.0), console_state.earliest)
                built = page_data.frame(
                    console_state, console_state.now if console_state.live else min(asked_for, console_state.now)
                )
            self._built_at = time.monotonic()
            self._built = {key: json.dumps(section, separators=(",", ":")) for key, section in built.items()}
        return self._built


def _parsed(text: str) -> dict[str, Any]:
    def finite(number: str) -> float:
        if not abs(value := float(number)) < 1e12:
            raise ValueError
        return value

    try:
        asked = json.loads(text, parse_int=finite, parse_float=finite, parse_constant=finite)
    except (ValueError, RecursionError):
        return {}
    return asked if isinstance(asked, dict) else {}


def _is_too_often(times: deque[float]) -> bool:
    if len(times) == times.maxlen and time.monotonic() - times[0] < RATE_PERIOD:
        return True
    times.append(time.monotonic())
    return False
