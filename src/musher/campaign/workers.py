"""Spreads episodes over the local cores or a Dask cluster, and gives their records as they come."""

import ctypes
import logging
import multiprocessing
import os
import signal
import sys
from collections import Counter, deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool

from musher import __version__
from musher.base.files.documents import InputError
from musher.base.optional_packages import require_extra
from musher.campaign.episode import play
from musher.campaign.judging import Record
from musher.campaign.spec import CampaignSpec

MAX_DEATHS = 3  # an episode that outlives this many workers is what kills them
CONNECT_TIMEOUT = 10.0
_PR_SET_PDEATHSIG = 1
Records = Generator[Record, None, None]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def locally(brief: CampaignSpec, numbers: Sequence[int], jobs: int, note: Callable[[str], None]) -> Records:
    """Each worker is a pool of its own, so that one's death takes no other's episode with it."""
    waiting, deaths = deque(numbers), Counter[int]()
    idle, busy = (
        [_worker() for _ in range(min(jobs, len(numbers)))],
        dict[Future[Record], tuple[int, ProcessPoolExecutor]](),
    )
    try:
        while waiting or busy:
            while waiting and idle:
                number, worker = waiting.popleft(), idle.pop()
                busy[_submit(worker, brief, number)] = number, worker
            for future in wait(busy, return_when=FIRST_COMPLETED).done:
                number, worker = busy.pop(future)
                if not isinstance(future.exception(), BrokenProcessPool):
                    idle.append(worker)
                    yield future.result()
                    continue
                note(f"A worker died in episode {number}, and is replaced.")
                idle.append(_worker())
                deaths[number] += 1
                if deaths[number] < MAX_DEATHS:
                    waiting.appendleft(number)
                else:
                    yield _fatal(number)
    finally:
        for worker in (*idle, *(worker for _, worker in busy.values())):
            worker.shutdown(wait=False, cancel_futures=True)
        for process in multiprocessing.active_children():
            process.terminate()


def on_a_cluster(brief: CampaignSpec, numbers: Sequence[int], address: str, note: Callable[[str], None]) -> Records:
    require_extra("cluster", "--scheduler")
    from distributed import Client, KilledWorker, as_completed

    if address.rpartition("://")[0] not in ("", "tcp", "tls"):
        raise InputError(f"--scheduler takes the scheduler's own address, such as tcp://127.0.0.1:8786, not {address}")
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # what goes wrong is told below, without tracebacks
    try:
        client = Client(address, timeout=CONNECT_TIMEOUT, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"--scheduler: no Dask scheduler answers at {address}: {error}") from None
    with client:
        if not client.nthreads():  # type: ignore[no-untyped-call]
            note("The cluster has no workers yet; waiting for one.")
        futures = {client.submit(_play_as, __version__, brief, number, pure=False): number for number in numbers}
        for future in as_completed(futures, loop=client.loop, raise_errors=False):  # type: ignore[no-untyped-call]
            number = futures.pop(future)
            if future.status != "finished" and future.status != "error":
                raise ConnectionError(f"the scheduler at {address} was lost")
            try:
                yield future.result()
            except KilledWorker:
                yield _fatal(number)
            except (RuntimeError, ImportError) as error:
                cause = str(error).partition("\n")[0]
                raise InputError(f"the scheduler and every worker need this Musher installed: {cause}") from None


def _play_as(version: str, brief: CampaignSpec, number: int) -> Record:
    if version != __version__:
        raise ConnectionError(f"a worker has Musher {__version__}, and this campaign is of {version}")
    return play(brief, number)


def _submit(worker: ProcessPoolExecutor, brief: CampaignSpec, number: int) -> Future[Record]:
    try:
        return worker.submit(play, brief, number)
    except BrokenProcessPool as error:  # it died between two episodes
        (failed := Future[Record]()).set_exception(error)
        return failed


def _fatal(number: int) -> Record:
    return Record(number, ["crash: it killed every worker that played it"])


def _worker() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), initializer=_leave_the_end_to_the_parent)


def _leave_the_end_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that it takes its folder and its Gazebo with it
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
