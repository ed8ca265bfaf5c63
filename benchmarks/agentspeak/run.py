"""Time musher.bdi beside its peers, each in a process of its own, from the line START to the line END.

    pip install agentspeak==0.2.2
    python benchmarks/agentspeak/run.py [--jason COMMAND]

COMMAND is anything that runs the .asl file named after it on Jason, and prints what the agent prints.
"""

import argparse
import json
import os
import platform
import shlex
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

from programs import PROGRAMS, Benchmark, queries

from musher.bdi import Agent, Printed, load, struct


def play(path: str, trace: bool) -> None:
    """Be one of the timed processes."""
    agent = Agent(load(path), trace=trace)
    print("START", flush=True)  # the program's own comes back only when its step ends, which would go untimed
    while not agent.idle:
        for record in agent.step(0):
            if isinstance(record, Printed) and record.text != "START":
                print(record.text, flush=True)


def seconds(command: list[str], benchmark: Benchmark, timeout: float) -> float | None:
    """One run, without start-up. None if it ran out of time."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "bench.asl")
        path.write_text(benchmark.text)
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "stdin": subprocess.DEVNULL}
        with subprocess.Popen([*command, str(path)], text=True, start_new_session=True, **pipes) as process:

            def stop() -> None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)

            watchdog = threading.Timer(timeout, stop)
            start, line = None, ""
            try:
                for line in process.stdout:
                    if start is None and line.split()[-1:] == ["START"]:
                        start = time.perf_counter()
                        watchdog.start()
                    elif start is not None and "END" in line.split():
                        if float(line.split()[-1]) != benchmark.checksum:
                            raise SystemExit(f"{command[0]}: expected {benchmark.checksum}, got {line}")
                        return time.perf_counter() - start
            finally:
                watchdog.cancel()
                stop()
    if start is None or time.perf_counter() - start < timeout:
        raise SystemExit(f"{shlex.join(command)} ended early: {line}")
    return None


def compare(engines: dict[str, list[str]], benchmark: Benchmark, runs: int, timeout: float) -> dict[str, float | None]:
    """Medians. The engines take turns, so that a noisy moment is shared among them."""
    times: dict[str, list[float | None]] = {name: [] for name in engines}
    for _ in range(runs):
        for name, command in engines.items():
            if None not in times[name]:
                times[name].append(seconds(command, benchmark, timeout))
    return {name: None if None in each else round(median(each), 3) for name, each in times.items()}


def robot_step_microseconds(changes: int, steps: int = 20_000) -> float:
    """One 20 Hz step of a traced agent that waits for a condition, while some of its percepts change."""
    agent = Agent("!watch. +!watch <- .wait(sensor0(X, _) & X < 0).")
    start = time.perf_counter()
    for step in range(steps):
        for sensor in range(changes):
            agent.set_percepts(f"sensor{sensor}", [struct(f"sensor{sensor}", step, 0.5)])
        agent.step(step / 20)
    return round((time.perf_counter() - start) / steps * 1e6, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--jason", metavar="COMMAND")
    parser.add_argument("--peer-python", default=sys.executable, help="a Python that has python-agentspeak")
    parser.add_argument("--no-peer", action="store_true", help="leave python-agentspeak out")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--timeout", type=float, default=30, help="seconds for one run")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--play", help=argparse.SUPPRESS)
    parser.add_argument("--trace", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.play:
        play(options.play, options.trace)
        return

    ours = {"musher": [sys.executable, __file__, "--play"]}
    engines = ours | {"musher, traced": [sys.executable, __file__, "--trace", "--play"]}
    if not options.no_peer:
        engines["python-agentspeak"] = [options.peer_python, "-u", "-m", "agentspeak"]
    if options.jason:
        engines["Jason"] = shlex.split(options.jason)
    table = {name: compare(engines, each, options.runs, options.timeout) for name, each in PROGRAMS.items()}
    lookups = 200_000
    scaling = {
        facts: compare(ours, queries(facts, lookups), options.runs, options.timeout)["musher"]
        for facts in (1_000, 10_000, 100_000)
    }
    per_lookup = {facts: total and round(total / lookups * 1e6, 1) for facts, total in scaling.items()}
    steps = {changes: robot_step_microseconds(changes) for changes in (0, 3)}
    machine = f"Python {platform.python_version()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}"
    if options.json:
        print(json.dumps({"machine": machine, "seconds": table, "lookup_us": per_lookup, "step_us": steps}))
        return
    print(f"Median seconds of {options.runs} runs; {machine}\n")
    print("| program | " + " | ".join(engines) + " |\n" + "| --- " * (len(engines) + 1) + "|")
    for name, row in table.items():
        cells = (f"over {options.timeout:g}" if value is None else f"{value:.2f}" for value in row.values())
        print(f"| {name} | " + " | ".join(cells) + " |")
    print(f"\nMicroseconds per look-up, by the number of facts: {per_lookup}")
    print(f"Microseconds per 20 Hz step, by the number of percepts that change: {steps}")


if __name__ == "__main__":
    main()
