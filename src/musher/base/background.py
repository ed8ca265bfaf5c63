"""Slow work on a thread of its own, so that the main thread still hears signals."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


def in_the_background(work: Callable[[], T]) -> Future[T]:
    """A daemon, unlike an executor's thread, lets Ctrl-C end a run that is waiting on a dead server."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
