"""The commands that bring up a physical robot."""

import json
import os
import time
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from musher.base.files.documents import SHIPPED, Documents, InputError
from musher.base.terminal_text import counted, printable
from musher.cli.options import Json, Learned, Learning, Namespace, Rephrase, RunNumber, app, note, show

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from musher.base.child_processes import Child
    from musher.bringup.doctor import Finding

RECORDER_PATIENCE = 15.0
_OF_THE_GUARD_ALONE = ("site", "namespace", "profile", "additions", "heartbeat", "source", "input_type", "out")
Profile = Annotated[str, typer.Option("--robot", help="A shipped robot profile's name, or a file.")]
BaseNamespace = Annotated[str, typer.Option(help="The base's ROS namespace, such as a200_0001.")]
Out = Annotated[Path | None, typer.Option(help="The output folder; by default a new one under runs/.")]


@app.command()
def robot(
    context: typer.Context,
    site: Annotated[str, typer.Option(help="The site file.")],
    namespace: BaseNamespace = "",
    profile: Profile = "husky_a200",
    agent: Annotated[str, typer.Option(help="A shipped agent's name, or an .asl file.")] = "navigator",
    gates: Annotated[str, typer.Option(help="A shipped name, or a file.")] = "default",
    plugin: Annotated[list[str] | None, typer.Option(help="A Python file or module with actions and percepts.")] = None,
    architecture: Annotated[str, typer.Option(help="touring, or interrap, which is the default in a fleet.")] = "",
    fleet: Annotated[str, typer.Option(help="The namespaces of all the fleet's robots, with commas between.")] = "",
    additions: Annotated[str, typer.Option(help="Where added zones and places go; by default beside the site.")] = "",
    heartbeat: Annotated[float, typer.Option(min=0, help="Require the operator's heartbeat this often.")] = 0.0,
    source: Annotated[str, typer.Option("--input", help="Run the guard alone, on this topic's commands.")] = "",
    input_type: Annotated[str, typer.Option(help="That topic's type: Twist or TwistStamped.")] = "Twist",
    rephrase: Rephrase = False,
    console: Annotated[str, typer.Option(metavar="[HOST:]PORT", help="Serve the console there.")] = "",
    learning: Learning = "",
    learned: Learned = None,
    out: Out = None,
) -> None:
    """Run on a physical robot, in the shell's ROS domain, as robot.launch.py does. It starts disarmed."""
    from musher.base.child_processes import start_node
    from musher.base.settings import Settings
    from musher.bringup.deployment import check_deployment
    from musher.console.access import prepare
    from musher.graph import robot_nodes
    from musher.sim.gazebo.startup_files import write_parameters
    from musher.sim.output_folder import make_output_folder

    _refuse_idle_flags(context, guard_alone=bool(source))
    given = Settings(
        site=site,
        robot=profile,
        agent=agent,
        plugins="\n".join(plugin or ()),
        gates=gates,
        architecture=architecture,
        fleet=fleet,
        model=os.environ.get("MUSHER_MODEL", ""),
        rephrase=rephrase,
        learning=learning,
        learned=str(learned or ""),
        additions=additions,
        heartbeat=heartbeat,
        input=source,
        input_type=input_type,
    )
    settings = check_deployment(given, namespace)
    _need_ros()
    if console:
        address, url = prepare(console)
        settings = replace(settings, console=address)
        note(f"The console is at {url}")
    folder = make_output_folder(out, settings.site)
    parameters = write_parameters(replace(settings, out=str(folder)))
    note(f"Writing to {folder}. The guard starts disarmed: `musher arm --namespace /{namespace.strip('/')}` arms it.")
    names = [*["console"] * (not source), *(node.name for node in robot_nodes(settings))]

    def start(name: str) -> "Child":
        return start_node(name, parameters, os.environ, folder / "logs", namespace)

    _supervise(lambda: [_once_listening(start("recorder"), folder / "bag"), *map(start, names)])


@app.command()
def base(
    scenario: Annotated[str, typer.Argument(help="Gives the robot, its start, the obstacles and the traffic.")],
    namespace: BaseNamespace = "",
    domain: Annotated[int | None, typer.Option(min=0, max=101, help="The ROS domain; by default a free one.")] = None,
    out: Out = None,
) -> None:
    """Stand in for the physical base, on wall time and with the profile's topics, to rehearse a bring-up."""
    from musher.base.child_processes import start_node
    from musher.base.settings import Settings
    from musher.bringup.file_checks import check_robots
    from musher.sim.gazebo.startup_files import write_parameters
    from musher.sim.gazebo.supervisor import isolated
    from musher.sim.output_folder import make_output_folder
    from musher.sim.run_registry import Registration

    crew = {each.name: each for each, _ in check_robots(Settings(scenario=Documents().locate(scenario, "scenarios")))}
    settings = crew.get("") or crew.get(namespace.strip("/"))
    if settings is None or (settings.name and not out):
        raise InputError(
            f"start a base for each of {', '.join(crew)}, with that --namespace and one --out for them all"
        )
    _need_ros()
    folder = make_output_folder(out / settings.name if out else None, settings.scenario)
    ground = out.absolute() if out and settings.name else folder
    parameters = write_parameters(settings, folder, out=str(ground))
    with closing(Registration("base", str(folder), namespace, domain=domain)) as registration:
        domain = registration.listing.domain
        note("A simulated base is running. To reach it from another shell:")
        show(f"export ROS_DOMAIN_ID={domain} ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST")
        _supervise(
            lambda: [start_node("bench", parameters, isolated(domain), folder / "logs", namespace)],
            lambda: list(registration.requests()),
        )


@app.command()
def doctor(
    profile: Profile = "husky_a200",
    namespace: Namespace = "",
    site: Annotated[str, typer.Option(help="A site file to check as well.")] = "",
    run: RunNumber = None,
    as_json: Json = False,
) -> None:
    """Say what is missing between here and a moving robot, and how to mend it."""
    from musher.bringup.doctor import Finding
    from musher.cli.run import missing_for_gazebo
    from musher.site.site_file import load_site

    lack = missing_for_gazebo()
    findings = [
        Finding("warning", "simulation", lack, "./musher prepares it")
        if lack
        else Finding("ok", "simulation", "Gazebo and ROS 2 are here")
    ]
    if site:
        zones = load_site(Documents().locate(site, "sites"), Documents()).zones
        findings.append(Finding("ok", site, counted(len(zones), "forbidden area")))
    findings += _examine(profile, run, namespace)
    if as_json:
        show(json.dumps({"findings": [asdict(finding) for finding in findings]}, indent=2))
    else:
        show("\n".join(map(_told, findings)))
    raise typer.Exit(any(finding.level == "problem" for finding in findings))


@app.command()
def calibrate(
    site: Annotated[str, typer.Option(help="The site file. The drive keeps out of its zones.")],
    profile: Profile = "husky_a200",
    namespace: BaseNamespace = "",
    out: Annotated[Path | None, typer.Option(help="The profile to write; by default the one that was read.")] = None,
    speed: Annotated[float | None, typer.Option(min=0.1, help="In m/s; by default half of the top speed.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask before the robot moves.")] = False,
) -> None:
    """Drive ahead, brake and turn, to measure the base's braking, delay and time-out, and write them to the profile."""
    from musher.base.files.storage import write_atomically
    from musher.base.robot_profile_file import load_robot
    from musher.base.settings import Settings
    from musher.base.topic_remapping import Ports
    from musher.bringup.calibration import Calibration, CalibrationError, with_measurements
    from musher.bringup.deployment import check_deployment
    from musher.site.site_file import load_additions, load_site

    settings, documents = check_deployment(Settings(site=site, robot=profile), namespace), Documents()
    if out is None and settings.robot.startswith(SHIPPED):
        raise InputError(f"{profile} is a shipped profile, so name your own copy with --out")
    described, ground = load_robot(settings.robot, documents), load_site(settings.site, documents)
    if documents.exists(settings.additions):
        ground = replace(ground, zones=(*ground.zones, *load_additions(settings.additions, documents).zones))
    speed = min(speed or described.max_linear / 2, described.max_linear)
    _need_ros()
    if problems := [each for each in _examine(profile, None, namespace or "/") if each.level == "problem"]:
        raise ConnectionError("the robot is not ready:\n" + "\n".join(map(_told, problems)))
    room = 2 * described.stopping_distance(speed, 2.0) + described.length
    if not yes:
        typer.confirm(
            f"The robot will drive at {speed:g} m/s, and needs {room:.0f} m clear ahead. Is the e-stop in your hand?",
            abort=True,
        )
    from musher.ros import calibration
    from musher.ros.short_lived_node import Session

    try:
        with Session(None, namespace) as session:
            session.spin_for(1.0)
            measured = calibration.calibrate(session, Ports(described, settings), Calibration(described, ground, speed))
    except CalibrationError as error:
        raise ConnectionError(f"nothing was written: {error}") from None
    for key, value in vars(measured).items():
        show(f"{key}: {value:g} (was {getattr(described, key):g})")
    target, text = out or Path(settings.robot), with_measurements(documents.read(settings.robot), measured)
    load_robot(str(target), Documents({str(target): text}))  # first, so that a bad text overwrites nothing
    write_atomically(target, text)
    show(f"Written to {target}.")


def _refuse_idle_flags(context: typer.Context, *, guard_alone: bool) -> None:
    """Refuses a flag that would have no effect, even one that is given its default value."""
    given = {}
    for parameter in context.command.params:
        origin = context.get_parameter_source(parameter.name or "")
        if origin is not None and origin.name == "COMMANDLINE":
            given[parameter.name] = parameter.opts[0]
    idle = [flag for name, flag in given.items() if name not in _OF_THE_GUARD_ALONE]
    if guard_alone and idle:
        raise InputError(f"--input runs the guard alone, so {', '.join(idle)} would have no effect")
    if not guard_alone and "input_type" in given:
        raise InputError("--input-type would have no effect without --input")


def _examine(profile: str, number: int | None, namespace: str) -> "list[Finding]":
    from musher.base.robot_profile_file import load_robot
    from musher.base.settings import Settings
    from musher.base.topic_remapping import Ports
    from musher.bringup.doctor import Finding, diagnose
    from musher.cli import finding_robots

    described, run = (
        load_robot(Documents().locate(profile, "robots"), Documents()),
        finding_robots.chosen(number, namespace),
    )
    if run and run[0].sim == "embedded":
        return [Finding("ok", f"run {run[0].domain}", "the embedded simulator has no topics to go wrong")]
    if not finding_robots.has_ros():
        return [Finding("problem", "ROS 2", "it or musher_ros is missing", "source both, or use ./musher")]
    from musher.ros.doctor import examine
    from musher.ros.short_lived_node import Session

    ports = Ports(described, Settings(sim="gazebo" if (simulated := bool(run and run[0].sim == "gazebo")) else ""))
    with Session(run[0].domain, run[0].namespace) if run else Session(None, namespace) as session:
        return diagnose(described, ports, examine(session, ports, wall_time=not simulated))


def _told(finding: "Finding") -> str:
    cure = f"\n         cure: {printable(finding.cure)}" if finding.cure else ""
    return f"{finding.level:<8} {printable(finding.subject)}: {printable(finding.says)}{cure}"


def _once_listening(recorder: "Child", bag: Path) -> "Child":
    """A base keeps nothing for a late subscriber, and replay needs every scan. The bag is begun after subscribing."""
    deadline = time.monotonic() + RECORDER_PATIENCE
    while not bag.exists() and recorder.process.poll() is None and time.monotonic() < deadline:
        time.sleep(0.05)
    return recorder


def _need_ros() -> None:
    from musher.cli.finding_robots import has_ros

    if not has_ros():
        raise InputError("this needs ROS 2 and musher_ros: source both, or use ./musher")


def _supervise(start: "Callable[[], Sequence[Child]]", meanwhile: "Callable[[], object]" = tuple) -> None:
    from musher.base.child_processes import Interruption
    from musher.sim.gazebo.supervisor import RunError, keep_running

    interruption = Interruption()

    def keep_going() -> bool:
        meanwhile()
        return not interruption.signal

    try:
        keep_running(start(), note, keep_going)
    except RunError as error:
        note(f"Ended because {error}")
        raise typer.Exit(1) from None
