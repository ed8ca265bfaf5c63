"""The commands that talk to a running robot or simulation."""

import json
import math
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from musher.base.files.documents import InputError
from musher.base.terminal_text import printable
from musher.cli.options import Json, Namespace, RunNumber, app, note, show

if TYPE_CHECKING:
    from musher.base.messages.world import Zone
    from musher.client.link import GuardAnswer
    from musher.client.operator import OperatorClient

Pictures = Annotated[Path, typer.Option(help="The folder for the pictures that the robot takes.")]
Client = Annotated[str, typer.Argument(help="Its name, such as mcp:vscode-3f2a9c. By default, the one that waits.")]

zone = typer.Typer(no_args_is_help=True, help="Add a forbidden area to a running robot, or remove an added one.")
app.add_typer(zone, name="zone")


@app.command()
def say(
    words: Annotated[list[str] | None, typer.Argument(help="What to say.")] = None,
    audio: Annotated[Path | None, typer.Option(help="A sound file to take the words from.")] = None,
    speak: Annotated[Path | None, typer.Option(help="Write the reply as speech, to this WAV file.")] = None,
    pictures: Pictures = Path("pictures"),
    run: RunNumber = None,
    namespace: Namespace = "",
    as_json: Json = False,
) -> None:
    """Say something to a running robot or simulation, and wait for its answer."""
    from musher.base.files.storage import whole_or_not_at_all
    from musher.cli.choosing_robots import chosen_robot
    from musher.cli.reply_pictures import saved
    from musher.recording.picture_files import described
    from musher.voice.speaking import Speaker
    from musher.voice.transcribing import Transcript, transcribe_file

    if bool(words) == bool(audio):
        raise InputError("give either the words or --audio")
    speaker = Speaker() if speak else None
    heard = transcribe_file(audio, note) if audio else Transcript(" ".join(words or ()))
    if audio:
        note(f'Heard: "{printable(heard.text)}"')
    with chosen_robot(run, namespace) as robot:
        reply, taken = robot.wait_with_pictures(robot.send_words(heard.text, doubtful=heard.is_doubtful))
    files = [saved(picture, pictures) for picture in taken]
    if as_json:
        entries = [described(picture, file) for picture, (file, _) in zip(taken, files, strict=True)]
        show(json.dumps(asdict(reply) | {"pictures": entries, "heard": heard.text if audio else None}))
    else:
        show("\n".join([f"[{reply.outcome}] {printable(reply.text)}", *(line for _, line in files)]))
    if speaker and speak:
        with whole_or_not_at_all(speak) as unfinished:
            unfinished.write_bytes(speaker.wav_of(reply.text))


@app.command()
def chat(pictures: Pictures = Path("pictures"), run: RunNumber = None, namespace: Namespace = "") -> None:
    """Talk to a running robot or simulation. Ctrl-C stops the robot, and Ctrl-D leaves."""
    from musher.cli.chat import chat_with
    from musher.cli.choosing_robots import chosen_robot

    with chosen_robot(run, namespace) as robot:
        chat_with(robot, pictures)


@app.command()
def stop(namespace: Namespace = "", run: RunNumber = None) -> None:
    """Halt every robot that can be reached, through its guard. Each stays at rest until `resume` or a new goal."""
    from musher.cli.choosing_robots import chosen_run
    from musher.client import stopping

    if namespace or run:
        failures = stopping.stop_run(chosen_run(run, namespace), namespace, show)
    else:
        failures = stopping.stop_all(show)
    if failures:
        raise ConnectionError("; ".join(failures))


@app.command()
def arm(run: RunNumber = None, namespace: Namespace = "") -> None:
    """Let the robot move, if the guard's checks pass. It accepts the pose as it stands, and lifts no stop or pause."""
    _ask_guard(run, namespace, lambda robot: robot.arm())


@app.command()
def disarm(run: RunNumber = None, namespace: Namespace = "") -> None:
    """Stop the robot, and let nothing move it until it is armed again."""
    _ask_guard(run, namespace, lambda robot: robot.disarm())


@app.command()
def resume(run: RunNumber = None, namespace: Namespace = "") -> None:
    """Carry on after a stop, a pause, the joystick or a lost heartbeat, and start a mission that waits."""
    _ask_guard(run, namespace, lambda robot: robot.resume())


@app.command()
def approve(client: Client = "", run: RunNumber = None, namespace: Namespace = "") -> None:
    """Let an MCP client drive a physical robot. The goal with which it waits then starts."""
    _rule_on_client("approve", client, run, namespace)


@app.command()
def deny(client: Client = "", run: RunNumber = None, namespace: Namespace = "") -> None:
    """Refuse an MCP client all motion, even one that was approved. If it is driving, the robot stops."""
    _rule_on_client("deny", client, run, namespace)


@app.command(context_settings={"ignore_unknown_options": True})  # or a negative number would be taken for one
def locate(
    x: float,
    y: float,
    yaw: Annotated[float, typer.Argument(help="The heading, in radians counter-clockwise from the map's x.")],
    within: Annotated[float, typer.Option(min=0.01, max=3, help="The most that x and y may be off, in metres.")] = 1.5,
    run: RunNumber = None,
    namespace: Namespace = "",
) -> None:
    """Tell the robot's localiser where on the map it is. It moves nothing."""
    if not math.isfinite(x + y + yaw + within):
        raise InputError("the pose must be finite")
    if abs(yaw) > math.tau + 0.01:
        raise InputError(f"the heading is in radians; {yaw:g} degrees are {math.radians(yaw):.2f}")
    _ask_guard(run, namespace, lambda robot: robot.locate(x, y, yaw, within))


@app.command()
def heartbeat(run: RunNumber = None, namespace: Namespace = "") -> None:
    """Tell the guard that you are there, until Ctrl-C. When that ceases, the robot pauses."""
    from musher.cli.choosing_robots import chosen_robot

    with chosen_robot(run, namespace) as robot:
        note("Sending the heartbeat. The robot pauses when it ceases.")
        robot.send_heartbeats()


@zone.command("add")
def add_zone(
    name: str,
    circle: Annotated[tuple[float, float, float] | None, typer.Option(metavar="X Y RADIUS")] = None,
    polygon: Annotated[str, typer.Option(metavar="'X,Y X,Y X,Y ...'")] = "",
    run: RunNumber = None,
    namespace: Namespace = "",
) -> None:
    """It holds at once, and across restarts."""
    added = _zone_from_flags(name, circle, polygon)
    _ask_guard(run, namespace, lambda robot: robot.add_zone(added))


@zone.command("remove")
def remove_zone(name: str, run: RunNumber = None, namespace: Namespace = "") -> None:
    """Only a zone that was added can go; those of the site file stay."""
    _ask_guard(run, namespace, lambda robot: robot.remove_zone(name))


def _zone_from_flags(name: str, circle: tuple[float, float, float] | None, polygon: str) -> "Zone":
    from musher.base.messages.world import Point2D, Zone

    if bool(circle) == bool(polygon):
        raise InputError("give either --circle or --polygon")
    if circle:
        x, y, radius = circle
        if not radius > 0:
            raise InputError("the radius must be positive")
        return Zone(name, [Point2D(x, y)], radius)
    pairs = [pair.split(",") for pair in polygon.replace(", ", ",").split()]
    try:
        return Zone(name, [Point2D(float(x), float(y)) for x, y in pairs])
    except ValueError:
        raise InputError("--polygon takes corners such as '0,0 2,0 2,1.5'") from None


def _rule_on_client(ruling: str, client: str, run: int | None, namespace: str) -> None:
    from musher.base.messages.dialogue import ClientRuling, Outcome
    from musher.cli.choosing_robots import chosen_robot

    with chosen_robot(run, namespace) as robot:
        reply = robot.wait_for(robot.send_client_ruling(ClientRuling(ruling), client))
    show(printable(reply.text))
    if reply.outcome != Outcome.ACHIEVED:
        raise typer.Exit(1)


def _ask_guard(run: int | None, namespace: str, ask: "Callable[[OperatorClient], GuardAnswer]") -> None:
    from musher.cli.choosing_robots import chosen_robot

    with chosen_robot(run, namespace) as robot:
        answer = ask(robot)
    show(printable(answer.text))
    if not answer.granted:
        raise typer.Exit(1)
