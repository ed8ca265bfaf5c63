"""The commands that talk to a running robot or simulation."""

import json
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from musher.base.files.documents import InputError
from musher.base.terminal_text import printable
from musher.cli.options import Json, Namespace, RunNumber, app, note, show

if TYPE_CHECKING:
    from musher.cli.finding_robots import Link

zone = typer.Typer(no_args_is_help=True, help="Add a forbidden area to a running robot, or remove an added one.")
app.add_typer(zone, name="zone")


@app.command()
def say(
    words: Annotated[list[str], typer.Argument(help="What to say.")],
    run: RunNumber = None,
    namespace: Namespace = "",
    as_json: Json = False,
) -> None:
    """Say something to a running robot or simulation, and wait for its answer."""
    from musher.cli import finding_robots

    with closing(finding_robots.link_to(finding_robots.chosen(run, namespace), namespace)) as link:
        reply = finding_robots.say(link, " ".join(words))
    show(json.dumps(asdict(reply)) if as_json else f"[{reply.outcome}] {printable(reply.text)}")


@app.command()
def chat(run: RunNumber = None, namespace: Namespace = "") -> None:
    """Talk to a running robot or simulation. Ctrl-C stops the robot, and Ctrl-D leaves."""
    from musher.cli import finding_robots
    from musher.cli.chat import Chat

    with closing(finding_robots.link_to(finding_robots.chosen(run, namespace), namespace)) as link:
        Chat(link).run()


@app.command()
def stop(namespace: Namespace = "", run: RunNumber = None) -> None:
    """Halt every robot that can be reached, through its guard. Each stays at rest until `resume` or a new goal."""
    from musher.cli import finding_robots, stopping

    if namespace or run:
        failures = stopping.stop_run(finding_robots.chosen(run, namespace), namespace, show)
    else:
        failures = stopping.stop_all(show)
    if failures:
        raise ConnectionError("; ".join(failures))


@app.command()
def arm(run: RunNumber = None, namespace: Namespace = "") -> None:
    """Let the robot move, if the guard's checks pass. It accepts the pose as it stands, and lifts no stop or pause."""
    _ask_guard(run, namespace, lambda link: link.switch("arm"))


@app.command()
def disarm(run: RunNumber = None, namespace: Namespace = "") -> None:
    """Stop the robot, and let nothing move it until it is armed again."""
    _ask_guard(run, namespace, lambda link: link.switch("disarm"))


@app.command()
def resume(run: RunNumber = None, namespace: Namespace = "") -> None:
    """Carry on after a stop, a pause, the joystick or a lost heartbeat, and start a mission that waits."""
    _ask_guard(run, namespace, lambda link: link.switch("resume"))


@app.command()
def heartbeat(run: RunNumber = None, namespace: Namespace = "") -> None:
    """Tell the guard that you are there, until Ctrl-C. When that ceases, the robot pauses."""
    from musher.cli import finding_robots

    with closing(finding_robots.link_to(finding_robots.chosen(run, namespace), namespace)) as link:
        note("Sending the heartbeat. The robot pauses when it ceases.")
        link.beat()


@zone.command("add")
def add_zone(
    name: str,
    circle: Annotated[tuple[float, float, float] | None, typer.Option(metavar="X Y RADIUS")] = None,
    polygon: Annotated[str, typer.Option(metavar="'X,Y X,Y X,Y ...'")] = "",
    run: RunNumber = None,
    namespace: Namespace = "",
) -> None:
    """It holds at once, and across restarts."""
    from musher.base.messages.world import Point2D, Zone

    if bool(circle) == bool(polygon):
        raise InputError("give either --circle or --polygon")
    try:
        corners = [
            Point2D(float(x), float(y)) for x, y in (pair.split(",") for pair in polygon.replace(", ", ",").split())
        ]
    except ValueError:
        raise InputError("--polygon takes corners such as '0,0 2,0 2,1.5'") from None
    if circle and not circle[2] > 0:
        raise InputError("the radius must be positive")
    added = Zone(name, [Point2D(*circle[:2])], circle[2]) if circle else Zone(name, corners)
    _ask_guard(run, namespace, lambda link: link.add_zone(added))


@zone.command("remove")
def remove_zone(name: str, run: RunNumber = None, namespace: Namespace = "") -> None:
    """Only a zone that was added can go; those of the site file stay."""
    _ask_guard(run, namespace, lambda link: link.remove_zone(name))


def _ask_guard(run: int | None, namespace: str, ask: "Callable[[Link], tuple[bool, str]]") -> None:
    from musher.cli import finding_robots

    with closing(finding_robots.link_to(finding_robots.chosen(run, namespace), namespace)) as link:
        granted, answer = ask(link)
    show(printable(answer))
    raise typer.Exit(0 if granted else 1)
