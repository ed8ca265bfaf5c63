"""`musher chat`: a prompt that stays free while the robot works."""

import asyncio
import contextlib
import os
import queue
import signal
import sys
import threading
from pathlib import Path

from musher.base.messages.dialogue import GoalStatus, Reply
from musher.base.messages.pictures import Picture
from musher.base.terminal_text import printable
from musher.cli.reply_pictures import saved
from musher.client.operator import OperatorClient
from musher.language.meaning import Control
from musher.language.normalising import normalise
from musher.language.stop_phrases import mentions_halt

POLL = 0.05


def chat_with(robot: OperatorClient, pictures: Path) -> None:
    """Chats until the input ends, be it a terminal or a pipe."""
    conversation = _Conversation(robot, pictures)
    if sys.stdin.isatty():
        asyncio.run(_at_a_terminal(conversation))
    else:
        _PipedChat(conversation).run()


class _Conversation:
    """Sends what is typed, and prints the replies to it."""

    def __init__(self, robot: OperatorClient, pictures: Path) -> None:
        self._robot = robot
        self._pictures = pictures
        self._sent: set[str] = set()
        self._awaited: set[str] = set()
        self._progress = ""
        self._announced: set[str] = set()  # the requests of clients that wait for approval
        self._evidence: list[str] = []

    @property
    def is_busy(self) -> bool:
        """Whether a command has yet to end."""
        return bool(self._awaited)

    def say(self, line: str) -> None:
        """Sends a line, unless it is blank or the chat's own `/evidence`."""
        text = line.strip()
        if text == "/evidence":
            evidence = "\n".join(f"  {printable(each)}" for each in self._evidence)
            print(evidence or "  The last answer had none.", flush=True)
        elif text:
            command_id = self._robot.send_words(text)
            self._awaited.add(command_id)
            self._sent.add(command_id)

    def listen(self, seconds: float) -> None:
        """Takes in the updates on its own commands, and tells of a client that waits for approval."""
        for update in self._robot.updates(seconds):
            if isinstance(update, Picture):
                if update.goal_id in self._sent and not update.error:
                    print(f"robot> {saved(update, self._pictures)[1]}", flush=True)
                continue
            if isinstance(update, GoalStatus) and update.unapproved and update.id not in self._announced:
                self._announced.add(update.id)
                print(f"robot> {printable(update.reason)}", flush=True)
            if update.id not in self._awaited:
                continue
            if isinstance(update, GoalStatus):
                self._note_progress(update)
            else:
                self._show(update)

    def toolbar(self) -> str:
        """The line beneath the prompt."""
        state = "ready"
        if self.is_busy:
            state = self._progress or "working"
        return f" {state}  |  Ctrl-C stops the robot  |  /evidence  |  Ctrl-D leaves"

    def _note_progress(self, status: GoalStatus) -> None:
        if status.outcome:
            self._progress = ""
        else:
            self._progress = printable(status.reason or f"{status.remaining:.1f} m to go")

    def _show(self, reply: Reply) -> None:
        if reply.outcome:
            self._awaited.discard(reply.id)
            self._evidence = list(reply.evidence) or self._evidence
            text = f"[{reply.outcome}] {reply.text}"
        else:
            text = f"[by {reply.by}] {', '.join(reply.goals)}"
        print(f"robot> {printable(text)}", flush=True)


async def _at_a_terminal(conversation: _Conversation) -> None:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.history import FileHistory
    from prompt_toolkit.patch_stdout import patch_stdout

    state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "musher"
    history = None
    with contextlib.suppress(OSError):
        state.mkdir(parents=True, exist_ok=True)
        history = FileHistory(state / "chat_history")
    prompt = PromptSession[str](history=history, bottom_toolbar=conversation.toolbar, refresh_interval=0.25)

    async def listen() -> None:
        try:
            while True:
                conversation.listen(0.005)
                await asyncio.sleep(POLL)
        except ConnectionError as error:
            prompt.app.exit(exception=error)

    with patch_stdout():
        listener = asyncio.create_task(listen())
        while not listener.done():
            try:
                conversation.say(await prompt.prompt_async("you> "))
            except KeyboardInterrupt:
                conversation.say("stop")
            except EOFError:
                break
    if conversation.is_busy:
        print("The robot carries on with what it was told; `musher stop` halts it.")


class _PipedChat:
    """Each line waits for the one before it to end, unless it halts the robot."""

    def __init__(self, conversation: _Conversation) -> None:
        self._conversation = conversation
        self._input = queue.SimpleQueue[str | None]()  # None ends it
        self._held_back: list[str] = []
        self._paused = False

    def run(self) -> None:
        """Returns once the input has ended, and all that it asked has ended or is paused."""
        signal.signal(signal.SIGINT, self._on_interrupt)
        threading.Thread(target=self._read, daemon=True).start()
        ended = False
        while not ended or self._held_back or self._must_wait():
            while not self._input.empty():
                line = self._input.get()
                if line is None:
                    ended = True
                else:
                    self._take(line)
            if self._held_back and not self._must_wait():
                self._say(self._held_back.pop(0))
            self._conversation.listen(POLL)

    def _must_wait(self) -> bool:
        """A paused command would never end."""
        return self._conversation.is_busy and not self._paused

    def _take(self, line: str) -> None:
        halt = None
        if self._conversation.is_busy and "why" not in line.lower():
            halt = mentions_halt(normalise(line[:100]))
        if halt:
            for each in self._held_back:
                print(f"dropped> {printable(each.strip())}")
            self._held_back.clear()
            self._say(line, pauses=halt is Control.PAUSE)
        elif self._held_back or self._must_wait():
            self._held_back.append(line)
        else:
            self._say(line)

    def _say(self, line: str, *, pauses: bool = False) -> None:
        self._paused = pauses
        self._conversation.say(line)

    def _read(self) -> None:
        for line in sys.stdin.buffer:
            self._input.put(line.decode(errors="replace").lstrip("\N{BYTE ORDER MARK}"))
        self._input.put(None)

    def _on_interrupt(self, *_: object) -> None:
        self._input.put("stop")
        self._input.put(None)
