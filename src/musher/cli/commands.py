"""The commands and their flags. Each imports its work when it runs, so that the others start quickly."""

import contextlib
import json
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from musher import __version__
from musher.base.files.documents import Documents, InputError
from musher.cli import (
    bags,  # noqa: F401 - they add their commands
    campaign,  # noqa: F401 - they add their commands
    mcp,  # noqa: F401 - they add their commands
    model,  # noqa: F401 - they add their commands
    pages,  # noqa: F401 - they add their commands
    plans,  # noqa: F401 - they add their commands
    robot,  # noqa: F401 - they add their commands
    robot_checks,  # noqa: F401 - they add their commands
    robot_commands,  # noqa: F401 - they add their commands
)
from musher.cli.options import Architecture, Json, Learned, Learning, Rephrase, Sim, app, note, show


def _show_version(asked: bool) -> None:
    if asked:
        print(f"musher {__version__}")
        raise typer.Exit


@app.callback()
def musher(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Print the version.")] = False,
) -> None:
    """Command a mobile robot in plain words. The model proposes, the agent decides, the guard has the last word."""


@app.command()
def run(
    scenario: Annotated[str, typer.Argument(help="A shipped scenario's name, or a file.")],
    sim: Annotated[Sim | None, typer.Option(help="Gazebo by default, and embedded where Gazebo is absent.")] = None,
    architecture: Annotated[Architecture | None, typer.Option(help="Overrides the scenario's.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**31 - 2, help="Seeds the noise; 0 for the scenario's.")] = 0,
    out: Annotated[Path | None, typer.Option(help="The output folder; by default a new one under runs/.")] = None,
    stay: Annotated[bool, typer.Option("--stay", help="Keep running for `musher say` until Ctrl-C.")] = False,
    adviser: Annotated[bool, typer.Option("--adviser", help="Let MUSHER_MODEL advise the gate.")] = False,
    rephrase: Rephrase = False,
    learning: Learning = "",
    learned: Learned = None,
    console: Annotated[
        str | None, typer.Option(metavar="[HOST:]PORT", help="Serve the console there, or 'off'.")
    ] = None,
    gui: Annotated[bool, typer.Option("--gui", help="Open Gazebo's window.")] = False,
    bag: Annotated[bool, typer.Option(help="Record a bag. Only the embedded simulator can do without.")] = True,
    speed: Annotated[float | None, typer.Option(min=0.01, help="The most simulated seconds for each real one.")] = None,
    as_json: Json = False,
) -> None:
    """Play a scenario, and leave a bag, a picture and a summary."""
    from musher.base.settings import Settings
    from musher.runner.scenario_run import RunOptions, run_scenario

    settings = Settings(
        scenario=Documents().locate(scenario, "scenarios"),
        seed=seed,
        stay=stay,
        model=os.environ.get("MUSHER_MODEL", ""),
        rephrase=rephrase,
        learning=learning,
        learned=str(learned.absolute()) if learned else "",
        adviser=adviser,
        architecture=str(architecture or ""),
    )
    options = RunOptions(out, str(sim) if sim else None, gui, bag, speed, console)
    finished = run_scenario(settings, options, show=note if as_json else show, note=note)

    from musher.recording.analysis.summary import summary

    if as_json:
        show(json.dumps(finished.result, indent=2))
        note(finished.whereabouts)
    else:
        show(f"\n{summary(finished.result)}\n{finished.whereabouts}")
    if finished.trouble:
        note(finished.trouble)
    raise typer.Exit(finished.status)


@app.command()
def check(
    files: Annotated[list[str], typer.Argument(help="Programs, gates, sites, robots or scenarios.")],
    plugin: Annotated[list[str] | None, typer.Option(help="A plugin whose actions a program may use.")] = None,
) -> None:
    """Check files without running them."""
    from musher.bringup.file_report import check_file

    status = 0
    for file in files:
        try:
            report = check_file(_shipped_or_file(file), plugin or ())
        except InputError as error:
            note(str(error))
            status = 2
            continue
        for line in (*report.faults, *report.warnings):
            show(line)
        if report.faults:
            status = max(status, 1)
        else:
            show(f"{file}: {report.verdict}")
    raise typer.Exit(status)


@app.command()
def agent(
    files: Annotated[
        list[Path], typer.Argument(help="AgentSpeak programs; each becomes an agent named after its file.")
    ],
    fast: Annotated[bool, typer.Option("--fast", help="Jump over waits instead of sleeping through them.")] = False,
) -> None:
    """Run AgentSpeak programs without ROS, until .stopMAS or until nothing is left to do."""
    from musher import bdi

    try:
        raise typer.Exit(bdi.run_file(*files, real_time=not fast))
    except bdi.AgentSpeakError as error:
        raise InputError(error.cause, error.file, error.line, error.column, error.source_line) from None
    except ValueError as error:
        raise InputError(str(error)) from None
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise InputError(f"cannot be read: {error.strerror}", str(error.filename)) from None


@app.command()
def experiment(
    name: Annotated[str | None, typer.Argument(help="Without it, the experiments are listed.")] = None,
    event: Annotated[list[str] | None, typer.Option(help="corridor: TICK:close, TICK:open or TICK:cancel.")] = None,
    episodes: Annotated[int | None, typer.Option(min=1, help="How many episodes or runs.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="The first episode's seed.")] = 0,
    variant: Annotated[
        list[str] | None,
        typer.Option(
            help="traffic: classic, default, interrap or adviser. dock: bbc, bbc+pbc, bbc+cc or bbc+pbc+cc. "
            "commands: grammar, model, model_without_mind or both. guard: guarded or unguarded."
        ),
    ] = None,
    sets: Annotated[
        list[str] | None, typer.Option("--set", help="commands: development, held_out or everyday.")
    ] = None,
    learning: Learning = "",
    plot: Annotated[Path | None, typer.Option(help="Where the plot goes; by default under runs/.")] = None,
    as_json: Json = False,
) -> None:
    """List the published experiments, or run one."""
    from musher.cli import experiments, tables

    result: object = [{"name": key, "shows": shows} for key, (shows, _) in experiments.EXPERIMENTS.items()]
    if name is not None:
        result = experiments.run(
            name, experiments.Request(event or (), episodes, seed, variant or (), plot, sets or (), learning)
        )
    if as_json:
        show(json.dumps(result, indent=2))
    else:
        show(tables.render(result))


def dispatch() -> None:
    """Runs the command that the arguments name. Bad input exits with 2, and a failure outside with 1."""
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    # Its arrays are small, and idle worker threads would only take time from the other nodes.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        app(prog_name="musher")
    except InputError as error:
        note(str(error))
        sys.exit(2)
    except OSError as error:
        note(f"musher: {error}")
        sys.exit(1)


def _shipped_or_file(reference: str) -> str:
    for kind in ("scenarios", "gates", "robots", "agents"):
        with contextlib.suppress(InputError):
            return Documents().locate(reference, kind)
    raise InputError("there is no such file", reference)
