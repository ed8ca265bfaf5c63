"""Serves the pages and their WebSocket, on a thread of its own. A page gets a frame only when it has asked for one."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Sequence

from aiohttp import web

from musher.console.access import Access, Address
from musher.console.bag_review import BagReview
from musher.console.editor_routes import EditorRoutes
from musher.console.frames import Frames
from musher.console.page_connection import MAX_MESSAGE, PageConnection
from musher.console.shown_robot import ShownRobots
from musher.console.static_files import served_files, static
from musher.console.voice_routes import VoiceRoutes

MAX_CLIENTS = 32
_TYPES = {"html": "text/html", "js": "text/javascript", "css": "text/css"}
_POLICY = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"
_HEADERS = {"X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer", "Cache-Control": "no-store"}


class ConsoleServer:
    """Shows the `robots` to the pages, and lets them command those that are live.

    With no robots, its first page is the `report` of a bag that has no trace to show, or else the site's `editor`.
    """

    def __init__(
        self,
        address: str,
        robots: ShownRobots,
        *,
        review: BagReview | None = None,
        editor: EditorRoutes | None = None,
        report: str = "",
    ) -> None:
        self._robots = robots
        self._frames = Frames(robots, review)
        self._editor = editor
        self._report = report
        self._files = {f"/{name}": name for name in served_files()}
        self._files["/"] = "console.html" if robots else "editor.html"
        if editor:
            self._files["/edit"] = "editor.html"
        self._address = Address.of(address)
        self._access = Access(self._address)
        self._socket = self._address.listen()
        self._cookie = f"musher_{self._address.port}"
        self._pages = 0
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
        app.add_routes(self._routes())
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
        await runner.setup()
        await web.SockSite(runner, self._socket).start()
        await self._closing.wait()
        await runner.cleanup()

    def _routes(self) -> Sequence[web.RouteDef]:
        routes = [web.get(path, self._file) for path in self._files]
        if self._robots:
            routes += [web.get("/socket", self._converse), web.get("/picture", self._picture)]
            routes += VoiceRoutes(self._robots).routes
        if self._editor:
            routes += self._editor.routes
        return routes

    async def _file(self, request: web.Request) -> web.Response:
        name = self._files[request.path]
        text, policy = static(name), _POLICY
        if self._report and request.path == "/":
            text, policy = self._report, "frame-ancestors 'none'"  # the page holds the rest
        headers = _HEADERS | {"Content-Security-Policy": policy}
        response = web.Response(text=text, content_type=_TYPES[name.rpartition(".")[2]], headers=headers)
        if self._access.token:
            response.set_cookie(self._cookie, self._access.token, httponly=True, samesite="Strict")
        return response

    async def _picture(self, request: web.Request) -> web.Response:
        robot = self._robots.get(request.query.get("robot", ""))
        index = request.query.get("index", "")[:9]
        picture = robot.state.pictures.get(int(index)) if robot and index.isdecimal() else None
        if picture is None:
            raise web.HTTPNotFound(text="There is no such picture.")
        return web.Response(body=picture.jpeg.tobytes(), content_type="image/jpeg", headers=_HEADERS)

    async def _converse(self, request: web.Request) -> web.StreamResponse:
        if self._pages >= MAX_CLIENTS:
            return web.Response(status=503, text=f"The limit is {MAX_CLIENTS} pages.")
        self._pages += 1
        try:
            return await PageConnection(self._robots, self._frames).serve(request)
        finally:
            self._pages -= 1
