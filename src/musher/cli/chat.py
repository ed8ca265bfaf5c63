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
from musher.base.terminal_text import printable
from musher.cli.finding_robots import Link, is_plain_stop
from musher.language.meaning import Control
from musher.language.normalising import normalise
from musher.language.stop_phrases import mentions_halt

POLL = 0.05


class Chat:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._awaited: set[str] = set()
        self._progress = ""
        self._evidence: list[str] = []

    def run(self) -> None:
        asyncio.run(self._at_a_terminal()) if sys.stdin.isatty() else self._from_a_pipe()

    async def _at_a_terminal(self) -> None:
        from prompt_toolkit import PromptSession
        from prompt_toolkit.history import FileHistory
        from prompt_toolkit.patch_stdout import patch_stdout

        state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "musher"
        history = None
        with contextlib.suppress(OSError):
            state.mkdir(parents=True, exist_ok=True)
            history = FileHistory(state / "chat_history")
        prompt: PromptSession[str] = PromptSession(history=history, bottom_toolbar=self._toolbar, refresh_interval=0.25)

        async def listen() -> None:
            try:
                while True:
                    self._listen(0.005)
                    await asyncio.sleep(POLL)
            except ConnectionError as error:
                prompt.app.exit(exception=error)

        with patch_stdout():
            listener = asyncio.create_task(listen())
            while not listener.done():
                try:
                    self._say(await prompt.prompt_async("you> "))
                except KeyboardInterrupt:
                    self._say("stop")
                except EOFError:
                    break
        if self._awaited:
            print("The robot carries on with what it was told; `musher stop` halts it.")

    def _from_a_pipe(self) -> None:
        """Each line waits for the one before it to end, unless it halts the robot."""
        lines, waiting, ended = queue.SimpleQueue[str | None](), list[str](), False

        def read() -> None:
            for line in sys.stdin.buffer:
                lines.put(line.decode(errors="replace").lstrip("\N{BYTE ORDER MARK}"))
            lines.put(None)

        def interrupted(*_: object) -> None:
            lines.put("stop")
            lines.put(None)

        signal.signal(signal.SIGINT, interrupted)
        threading.Thread(target=read, daemon=True).start()
        paused = False
        while not ended or waiting or (self._awaited and not paused):
            while not lines.empty():
                if (line := lines.get()) is None:
                    ended = True
                elif self._awaited and "why" not in line.lower() and (halt := mentions_halt(normalise(line[:100]))):
                    print("".join(f"dropped> {printable(each.strip())}\n" for each in waiting), end="")
                    waiting.clear()
                    paused = halt is Control.PAUSE
                    self._say(line)
                elif waiting or (self._awaited and not paused):
                    waiting.append(line)
                else:
                    paused = False
                    self._say(line)
            if waiting and (paused or not self._awaited):
                paused = False
                self._say(waiting.pop(0))
            self._listen(POLL)

    def _say(self, text: str) -> None:
        if text.strip() == "/evidence":
            print(
                "\n".join(f"  {printable(each)}" for each in self._evidence) or "  The last answer had none.",
                flush=True,
            )
        elif text.strip():
            self._awaited.add(self._link.send(text.strip(), halts=is_plain_stop(text)))

    def _listen(self, seconds: float) -> None:
        for news in (each for each in self._link.news(seconds) if each.id in self._awaited):
            if isinstance(news, GoalStatus):
                self._progress = printable(news.reason or f"{news.remaining:.1f} m to go") if not news.outcome else ""
            else:
                self._show(news)

    def _show(self, reply: Reply) -> None:
        if reply.outcome:
            self._awaited.discard(reply.id)
            self._evidence = list(reply.evidence) or self._evidence
        text = f"[{reply.outcome}] {reply.text}" if reply.outcome else f"[by {reply.by}] {', '.join(reply.goals)}"
        print(f"robot> {printable(text)}", flush=True)

    def _toolbar(self) -> str:
        state = (self._progress or "working") if self._awaited else "ready"
        return f" {state}  |  Ctrl-C stops the robot  |  /evidence  |  Ctrl-D leaves"
