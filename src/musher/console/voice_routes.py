"""The console's push to talk, and its spoken replies."""

import asyncio
import time
from functools import cached_property

from aiohttp import web

from musher.base.files.documents import InputError
from musher.base.installed_libraries import library_faults
from musher.base.messages import topics
from musher.base.optional_packages import EXTRAS
from musher.client.operator import is_plain_stop
from musher.console.console_state import ConsoleState
from musher.console.shown_robot import ShownRobot, ShownRobots
from musher.voice.speaking import Speaker
from musher.voice.transcribing import MAX_BYTES, Transcriber, Transcript, samples_of

STALE = 10.0  # seconds; words that took longer to transcribe are asked about


class VoiceRoutes:
    """The models are loaded on first use, and work on a thread, so that a stop never waits for them."""

    def __init__(self, robots: ShownRobots) -> None:
        self._robots = robots
        self._hearing = asyncio.Lock()
        self._speaking = asyncio.Lock()
        self.routes = [web.get("/voice", self._offer), web.post("/voice", self._hear), web.get("/speech", self._speak)]

    @cached_property
    def _transcriber(self) -> Transcriber:
        return Transcriber(print)

    @cached_property
    def _speaker(self) -> Speaker:
        return Speaker()

    async def _offer(self, _: web.Request) -> web.Response:
        extras = {"hears": "voice", "speaks": "spoken-replies"}
        is_live = any(robot.client for robot in self._robots.values())
        return web.json_response({key: is_live and not library_faults(EXTRAS[extra]) for key, extra in extras.items()})

    async def _hear(self, request: web.Request) -> web.Response:
        robot = self._robot_of(request)
        if robot.client is None or self._hearing.locked():
            return _notice("That was NOT sent: I am not listening just now.")
        # The page quotes the last frame that it got, so time lost in a stalled connection counts too.
        began = _seconds(request.query.get("after", ""))
        halted_at = _halted_at(robot.state)
        async with self._hearing:
            recording = await request.clone(client_max_size=MAX_BYTES).read()
            try:
                heard = await asyncio.to_thread(self._transcribe, recording)
            except (InputError, ConnectionError) as error:
                return _notice(f"That was NOT sent: {error}.")
        if _halted_at(robot.state) != halted_at and not is_plain_stop(heard.text):
            return _notice(f'Heard "{heard.text}", and NOT sent: the robot was halted meanwhile.')
        is_doubtful = heard.is_doubtful or time.monotonic() - began > STALE
        robot.client.send_words(heard.text, stop_at_guard=False, doubtful=is_doubtful)
        return _notice(f'Heard "{heard.text}"')

    async def _speak(self, request: web.Request) -> web.Response:
        """Only the robot's own replies are spoken."""
        state = self._robot_of(request).state
        with state.lock:
            exchange = state.exchanges.get(request.query.get("id", ""))
            text = exchange.replies[-1].text if exchange and exchange.replies else ""
        if not text:
            raise web.HTTPNotFound(text="There is no such reply.")
        async with self._speaking:
            try:
                sound = await asyncio.to_thread(lambda: self._speaker.wav_of(text))
            except (InputError, ConnectionError) as error:
                raise web.HTTPServiceUnavailable(text=str(error)) from None
        return web.Response(body=sound, content_type="audio/wav")

    def _transcribe(self, recording: bytes) -> Transcript:
        samples = samples_of(recording)
        return self._transcriber.transcribe(samples)

    def _robot_of(self, request: web.Request) -> ShownRobot:
        robot = self._robots.get(request.query.get("robot", ""))
        if robot is None:
            raise web.HTTPNotFound(text="There is no such robot.")
        return robot


def _halted_at(state: ConsoleState) -> float:
    with state.lock:
        guard = state.latest(topics.GUARD_STATUS, state.now)
    return guard.halted_at if guard else 0.0


def _seconds(text: str) -> float:
    try:
        return min(time.monotonic(), float(text))
    except ValueError:
        return time.monotonic()


def _notice(text: str) -> web.Response:
    return web.json_response({"notice": text})
