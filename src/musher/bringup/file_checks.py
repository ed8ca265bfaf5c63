"""Reads a scenario or a program and all that it names, so that bad input is refused before anything starts."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import shapely

from musher import bdi
from musher.agent.node import AgentNode
from musher.agent.plugins import Plugins
from musher.agent.program import load_program, read_goal
from musher.base.files.documents import Documents, InputError, raise_all
from musher.base.files.yaml_file import YamlFile
from musher.base.optional_packages import require_extra
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.navigation.gate.gates_file import load_gates
from musher.sim.scenario import CheckedRobots, Scenario, load_scenario
from musher.site.site_file import load_site


def check_scenario(settings: Settings) -> tuple[Settings, Scenario]:
    """Reads a scenario and all that it names, so that no process is started on bad input."""
    documents = Documents()
    scenario = load_scenario(settings.scenario, documents, settings.name)
    if scenario.navigator == "nav2" and (settings.architecture or settings.adviser):
        raise InputError("the navigator is nav2, so an architecture or an adviser would have no effect")
    errors = []
    for load, name in ((load_site, settings.scenario), (load_robot, scenario.robot), (load_gates, scenario.gates)):
        try:
            load(name, documents)
        except InputError as error:
            errors.append(error)
    raise_all([*errors, *_unreadable_goals(settings, scenario, documents)])
    settings = scenario.settings(settings)
    if settings.adviser and (not settings.model or settings.architecture != "touring"):
        raise InputError("the adviser needs a model, named by MUSHER_MODEL, and the touring architecture's gate")
    check_model(settings)
    if scenario.localiser == "scan_matcher" and not load_site(settings.site, documents).walls:
        cause = "localiser: the scan matcher needs walls to match, so give the site a `map` that has some"
        YamlFile(settings.scenario, documents).fail(("localiser",), cause)
    if scenario.localiser == "gnss" and not load_site(settings.site, documents).origin:
        YamlFile(settings.scenario, documents).fail(
            ("localiser",), "localiser: gnss needs the site's origin: {lat, lon}"
        )
    refuse_unknown_actions(settings)
    return with_author_if_needed(settings), scenario


def _unreadable_goals(settings: Settings, scenario: Scenario, documents: Documents) -> Iterator[InputError]:
    script: tuple[str | int, ...] = ("script",)  # where it is in the file
    names = [each.name for each in scenario.robots]
    if settings.name in names:
        script = ("robots", names.index(settings.name), "script")
    for index, step in enumerate(scenario.script):
        if step.goal is None:
            continue
        try:
            read_goal(step.goal)
        except InputError as error:
            cause = error.cause
            was_cut_at_a_comma = step.goal.count("(") > step.goal.count(")") and "," not in step.goal
            if was_cut_at_a_comma:
                cause += "; inside { }, put a goal that holds a comma in quotes"
            yield YamlFile(settings.scenario, documents).error((*script, index, "goal"), cause)


def refuse_unknown_actions(settings: Settings) -> None:
    """Raises InputError at the first action of the agent's program that nothing provides."""
    for finding in check_program(settings):
        if finding.kind == "unknown_action":
            raise InputError(finding.message, finding.file, finding.line, finding.column)


def check_robots(settings: Settings) -> CheckedRobots:
    """`check_scenario` for each robot of a scenario, which may be of one."""
    scenario = load_scenario(settings.scenario, Documents())
    if not scenario.robots:
        return [check_scenario(settings)]
    seed = settings.seed or scenario.seed
    robots = [
        check_scenario(replace(settings, name=member.name, seed=(seed + number * 100_003) % 2**31))
        for number, member in enumerate(scenario.robots)
    ]
    bodies = [load_robot(own.robot, Documents()).footprint.corners(own.start_pose) for _, own in robots]
    for (one, body), (other, next_body) in combinations(enumerate(map(shapely.polygons, bodies)), 2):
        if body.distance(next_body) < 0.2:
            cause = f"{scenario.robots[other].name} starts within 0.2 m of {scenario.robots[one].name}"
            YamlFile(settings.scenario, Documents()).fail(("robots", other, "start"), cause)
    return robots


def check_model(settings: Settings) -> None:
    """If a model is named, refuses a missing extra or a bad time limit."""
    if settings.model:
        from musher.model.client import deadline

        require_extra("model", "a language model")
        deadline()


def with_author_if_needed(settings: Settings) -> Settings:
    """A program may switch learning on by itself, and the graph must then have the node that asks for plans."""
    declares_goals = any(
        (each.name, len(each.args)) == ("goal", 2) for each in load_program(settings.agent, Documents()).beliefs
    )
    if declares_goals and not settings.learning:
        return replace(settings, learning="off")
    return settings


def check_program(settings: Settings) -> list[bdi.Finding]:
    """What is wrong in the agent's program. A goal that it declares for learning needs no plan."""
    documents = Documents()
    node = AgentNode(settings, documents, Plugins(settings, documents))
    declared = [f"{goal.name}/{len(goal.args)}" for goal in node.learning_bridge.domain.goals]
    findings = bdi.check(node.program, node.actions)
    return [each for each in findings if each.goal not in declared]
