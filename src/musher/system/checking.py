"""Finds what is wrong in a user's files without running them."""

from dataclasses import replace

from musher import bdi
from musher.layers.gates_file import load_gates
from musher.system.agent.program import read_goal
from musher.system.nodes.agent import AgentNode
from musher.system.scenario import Scenario, load_scenario
from musher.system.settings import Settings
from musher.world.documents import Documents, InputError, on_disk
from musher.world.robot_file import load_robot
from musher.world.site_file import load_site
from musher.world.yaml_file import YamlFile


def check_scenario(settings: Settings) -> tuple[Settings, Scenario]:
    """Reads a scenario and all that it names, so that no process is started on bad input."""
    documents = Documents()
    scenario = load_scenario(settings.scenario, documents)
    settings = scenario.settings(settings)
    if settings.adviser and (not settings.model or settings.architecture != "touring"):
        raise InputError("the adviser needs a model, named by MUSHER_MODEL, and the touring architecture's gate")
    load_site(settings.site, documents)
    load_robot(settings.robot, documents)
    load_gates(settings.gates, documents)
    for finding in check_program(settings.agent):
        if finding.kind == "unknown_action":
            raise InputError(finding.message, finding.file, finding.line, finding.column)
    for index, step in enumerate(scenario.script):
        try:
            if step.goal is not None:
                read_goal(step.goal)
        except InputError as error:
            hint = "; inside { }, put a goal that holds a comma in quotes" if step.goal and "," not in step.goal else ""
            YamlFile(settings.scenario, documents).fail(("script", index, "goal"), error.cause + hint)
    return settings, scenario


def check_program(name: str) -> list[bdi.Finding]:
    node = AgentNode(replace(Settings(), agent=name), Documents())
    return bdi.check(node.program, node.actions)


def check_file(name: str) -> tuple[str, list[bdi.Finding]]:
    """The kind of file, told from its keys, and what is doubtful in it. Raises InputError if it cannot be used."""
    documents = Documents()
    if on_disk(name).suffix.lower() == ".asl":
        return "program", check_program(name)
    data = YamlFile(name, documents).data
    keys = set(data) if isinstance(data, dict) else set()
    if keys & {"site", "script", "obstacles", "traffic"}:
        return "scenario", check_program(check_scenario(Settings(scenario=name))[0].agent)
    if keys & {"priorities", "censors", "suppressors"}:
        load_gates(name, documents)
        return "gates", []
    if keys & {"length", "width", "max_linear", "lidar"}:
        load_robot(name, documents)
        return "robot", []
    load_site(name, documents)
    return "site", []
