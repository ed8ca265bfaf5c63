"""Finds what is wrong in a user's files without running them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import shapely

from musher import bdi
from musher.agent.node import AgentNode
from musher.agent.program import load_program, read_goal
from musher.base.files.documents import Documents, InputError, on_disk, raise_all
from musher.base.files.yaml_file import YamlFile
from musher.base.geometry import wrap
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.base.terminal_text import counted
from musher.explain.sentences import ground_words
from musher.navigation.gate.gates_file import load_gates, read_gates
from musher.navigation.gate.proof import prove
from musher.sim.scenario import CheckedRobots, Scenario, load_scenario
from musher.site.keepout import Keepout
from musher.site.nav2_map import read_map
from musher.site.site_file import load_site, read_site


@dataclass(frozen=True)
class Report:
    verdict: str  # if there is no fault
    faults: Sequence[str] = ()
    warnings: Sequence[str] = ()


def check_scenario(settings: Settings) -> tuple[Settings, Scenario]:
    """Reads a scenario and all that it names, so that no process is started on bad input."""
    documents = Documents()
    scenario = load_scenario(settings.scenario, documents, settings.name)
    settings = scenario.settings(settings)
    under = next((("robots", at) for at, each in enumerate(scenario.robots) if each.name == settings.name), ())
    if settings.adviser and (not settings.model or settings.architecture != "touring"):
        raise InputError("the adviser needs a model, named by MUSHER_MODEL, and the touring architecture's gate")
    check_model(settings)
    errors = []
    for load, name in ((load_site, settings.site), (load_robot, settings.robot), (load_gates, settings.gates)):
        try:
            load(name, documents)
        except InputError as error:
            errors.append(error)
    for index, step in enumerate(scenario.script):
        try:
            if step.goal is not None:
                read_goal(step.goal)
        except InputError as error:
            is_cut = step.goal and step.goal.count("(") > step.goal.count(")") and "," not in step.goal
            hint = "; inside { }, put a goal that holds a comma in quotes" if is_cut else ""
            path = (*under, "script", index, "goal")
            errors.append(YamlFile(settings.scenario, documents).error(path, error.cause + hint))
    raise_all(errors)
    for finding in check_program(settings):
        if finding.kind == "unknown_action":
            raise InputError(finding.message, finding.file, finding.line, finding.column)
    return with_author_if_needed(settings), scenario


def check_robots(settings: Settings) -> CheckedRobots:
    """`check_scenario` for each robot of a scenario, which may be of one."""
    scenario = load_scenario(settings.scenario, Documents())
    if not scenario.robots:
        return [check_scenario(settings)]
    seed = settings.seed or scenario.seed
    crew = [
        check_scenario(replace(settings, name=member.name, seed=(seed + number * 100_003) % 2**31))
        for number, member in enumerate(scenario.robots)
    ]
    bodies = [load_robot(own.robot, Documents()).footprint.corners(own.start_pose) for _, own in crew]
    for (one, body), (other, next_body) in combinations(enumerate(map(shapely.polygons, bodies)), 2):
        if body.distance(next_body) < 0.2:
            cause = f"{scenario.robots[other].name} starts within 0.2 m of {scenario.robots[one].name}"
            YamlFile(settings.scenario, Documents()).fail(("robots", other, "start"), cause)
    return crew


def check_model(settings: Settings) -> None:
    if settings.model:
        from musher.model.client import deadline

        deadline()


def with_author_if_needed(settings: Settings) -> Settings:
    """A program may switch learning on by itself, and the graph must then have the node that asks for plans."""
    declares_goals = any(
        (each.name, len(each.args)) == ("goal", 2) for each in load_program(settings.agent, Documents()).beliefs
    )
    return replace(settings, learning=settings.learning or "off" * declares_goals)


def check_program(settings: Settings) -> list[bdi.Finding]:
    node = AgentNode(settings, Documents())
    declared = [f"!{goal.name}/{len(goal.args)}" for goal in node.learning_bridge.domain.goals]
    findings = bdi.check(node.program, node.actions)
    return [each for each in findings if each.kind != "no_plan" or not any(goal in each.message for goal in declared)]


def check_file(name: str, plugins: Sequence[str] = ()) -> Report:
    """Tells the kind of file from its keys. Raises InputError if it cannot be read as that kind."""
    documents = Documents()
    if on_disk(name).suffix.lower() == ".asl":
        return _program_report("program ok", Settings(agent=name, plugins="\n".join(plugins)))
    file = YamlFile(name, documents)
    keys = set(file.data) if isinstance(file.data, dict) else set()
    if keys & {"site", "script", "obstacles", "traffic", "robots"}:
        return _scenario_report(name)
    if keys & {"priorities", "censors", "suppressors", "thinking"}:
        proof, where = prove(read_gates(file)), on_disk(name)
        verdict = f"gates ok: in all {proof.cases} cases exactly one command results, and no emergency brake is lost"
        faults = [f"{where}: counter-example: {each}" for each in proof.counter_examples]
        return Report(verdict, faults, [f"{where}: warning: {each}" for each in proof.warnings])
    if keys & {"length", "width", "max_linear", "lidar"}:
        lidar = load_robot(name, documents).lidar
        sees_ahead = abs(wrap(lidar.yaw)) + 0.2 < lidar.field_of_view / 2 or lidar.field_of_view > 6
        return Report("robot ok", (), [f"{on_disk(name)}: warning: its lidar cannot see ahead"] * (not sees_ahead))
    if keys & {"image", "resolution"}:
        drawn = read_map(name, documents)
        raise_all(drawn.faults)
        areas = counted(len(drawn.walls), "occupied area"), counted(len(drawn.unknown), "unknown area")
        return Report(f"map ok: {', '.join(areas)}")
    reading = read_site(name, documents)
    site, lesser = reading.site, reading.lesser_faults()
    if reading.unguarded:
        raise_all([*reading.unguarded, *lesser])
    verdict = f"site ok: {counted(len(site.zones), 'forbidden area')}, {counted(len(site.places), 'place')}"
    return Report(verdict, list(map(str, lesser)))


def _scenario_report(name: str) -> Report:
    try:
        lesser = read_site(name, Documents()).lesser_faults()
    except InputError:
        lesser = []  # check_crew names the cause
    try:
        crew = check_robots(Settings(scenario=name))
    except InputError as error:
        raise_all([error, *lesser])
        raise
    report = _program_report("scenario ok", *{settings.agent: settings for settings, _ in crew}.values())
    return Report(report.verdict, [*map(str, lesser), *report.faults], [*_bad_starts(crew), *report.warnings])


def _bad_starts(crew: CheckedRobots) -> Iterator[str]:
    """Only warnings, since a scenario may be meant to try the way out."""
    for settings, scenario in crew:
        keepout, robot = Keepout(load_site(settings.site, Documents())), load_robot(settings.robot, Documents())
        if edge := keepout.touching(robot.footprint, scenario.start_pose):
            who = settings.name or "the robot"
            yield f"{on_disk(settings.scenario)}: warning: {who} starts across the edge of {ground_words(edge)}"


def _program_report(verdict: str, *agents: Settings) -> Report:
    faults, warnings = list[str](), list[str]()
    for finding in (finding for settings in agents for finding in check_program(settings)):
        found, level = (warnings, "warning: ") if finding.kind == "singleton" else (faults, "")
        found.append(f"{on_disk(finding.file)}:{finding.line}:{finding.column}: {level}{finding.message}")
    return Report(verdict, faults, warnings)
