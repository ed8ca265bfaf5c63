"""The commands that read bags. None needs ROS, and none changes the bag."""

import itertools
import json
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from musher.base.files.documents import Documents, InputError
from musher.base.terminal_text import counted, printable
from musher.cli.bag_files import (
    analyse,
    check_target,
    reading,
    reading_all,
    reporting_no_verdict,
    time_window,
    try_to_write,
)
from musher.cli.options import Json, app, note, show

if TYPE_CHECKING:
    from musher.recording.analysis.bag_analysis import BagAnalysis
    from musher.recording.replay.replay import Replay

Bag = Annotated[Path, typer.Argument(help="A bag's folder or one of its files, or the output folder of a run.")]
From = Annotated[str, typer.Option("--from", metavar="TIME", help="Seconds into the bag, or a time such as 14:32.")]
To = Annotated[str, typer.Option("--to", metavar="TIME", help="The same.")]
Zone = Annotated[str, typer.Option("--timezone", help="Such as Europe/Oslo or +02:00; by default the robot's.")]
Within = Annotated[str | None, typer.Option("--namespace", help="Only this robot, if there are several.")]
SiteFile = Annotated[str, typer.Option("--site", help="A site file, in the place of the bag's.")]
Profile = Annotated[str, typer.Option("--robot", help="The profile, for a bag that is not Musher's.")]
PoseTopic = Annotated[str | None, typer.Option("--pose", metavar="TOPIC", help="The pose's topic, if in doubt.")]
Start = Annotated[str, typer.Option("--start", metavar="X,Y,YAW", help="Where the first pose is in the map.")]


@app.command()
def analyze(
    bag: Bag,
    site: SiteFile = "",
    start: From = "",
    end: To = "",
    html: Annotated[Path | None, typer.Option(help="Write one page with the map and the timelines.")] = None,
    csv: Annotated[Path | None, typer.Option(help="Write every event as a row.")] = None,
    pictures: Annotated[Path | None, typer.Option(help="Save the camera's pictures in this folder.")] = None,
    robot: Profile = "husky_a200",
    pose: PoseTopic = None,
    start_pose: Start = "",
    zone: Zone = "",
    namespace: Within = None,
    as_json: Json = False,
) -> None:
    """Say what a bag holds, what happened, and why. With --site, audit any robot's bag against the zones."""
    from musher.recording.analysis import fleet_analysis, tables
    from musher.recording.analysis.bag_result import result_of

    with reporting_no_verdict(as_json), reading_all(bag, namespace) as readers:
        fleet = list(readers.values())
        for target, reader in itertools.product(filter(None, (html, csv)), fleet):
            check_target(target, reader)
        examined = {
            name: analyse(reader, site, robot, start, end, pose, start_pose, zone, fleet)
            for name, reader in readers.items()
        }
    results = {name: result_of(each) for name, each in examined.items()}
    all_written = True
    for name, result in results.items():
        for warning in result["warnings"]:
            if warning not in result["missing_evidence"]:  # which the result itself names
                note(f"Warning: {printable(warning)}.")
        if pictures:
            all_written &= try_to_write(pictures, partial(_save_pictures, examined[name], pictures / name, result))
    if csv:
        all_written &= try_to_write(csv, lambda: tables.write_csv(csv, fleet_analysis.told_spans(examined)))
    if html:
        from musher.base.files.storage import write_whole
        from musher.console.report import report_page

        all_written &= try_to_write(html, lambda: write_whole(html, report_page(examined)))
    if as_json:
        show(json.dumps(fleet_analysis.result_of(examined, results), indent=2))
    else:
        show(
            "\n\n".join(
                f"{printable(name)}\n{tables.table(each)}" if name else tables.table(each)
                for name, each in results.items()
            )
        )
    status = fleet_analysis.verdict_of(examined).exit_status
    if status == 0 and not all_written:
        status = 1
    raise typer.Exit(status)


def _save_pictures(examined: "BagAnalysis", folder: Path, result: dict[str, Any]) -> None:
    from musher.recording.picture_files import described, save_picture

    result["pictures"] = [described(each, save_picture(each, folder)) for each in examined.analysis.pictures]


@app.command()
def ask(
    bag: Bag,
    question: Annotated[list[str], typer.Argument(help='Such as "why did you stop at 14:32?"')],
    zone: Zone = "",
    namespace: Within = None,
    as_json: Json = False,
) -> None:
    """Ask a bag what the robot did, and why."""
    from musher.recording.analysis import questions, times

    with reading_all(bag, namespace) as readers:
        clock = times.clock_of_all(readers.values(), zone)
        names, text = questions.addressed(" ".join(question), list(readers))
        answers = {name: questions.ask(readers[name], clock, text) for name in names}
    lines = []
    for name, answer in answers.items():
        for warning in readers[name].storage.warnings:
            note(f"Warning: {printable(warning)}.")
        lines.append(printable(f"{name}: {answer.text}" if name else answer.text))
        lines += [f"  evidence: {printable(each)}" for each in answer.evidence]
    if not as_json:
        show("\n".join(lines))
    elif "" in answers:
        show(json.dumps(asdict(answers[""]), indent=2))
    else:
        show(json.dumps({"robots": {name: asdict(answer) for name, answer in answers.items()}}, indent=2))


@app.command()
def cut(
    bag: Bag,
    start: From = "",
    end: To = "",
    out: Annotated[Path | None, typer.Option(help="A new folder for the small bag.")] = None,
    scenario: Annotated[Path | None, typer.Option(help="A new scenario file that sets the scene again.")] = None,
    site: SiteFile = "",
    pose: PoseTopic = None,
    start_pose: Start = "",
    zone: Zone = "",
    namespace: Within = None,
) -> None:
    """Cut an incident out, as a small bag or as a scenario to try fixes on."""
    from musher.recording.analysis import times
    from musher.recording.analysis.cut_bag import cut_bag
    from musher.recording.analysis.cut_scenario import write_scenario

    if not (out or scenario):
        raise InputError("give --out for a bag, --scenario for a scenario file, or both")

    def cut_scenario(path: Path) -> None:
        examined = analyse(reader, site, "husky_a200", start, end, pose, start_pose, zone)
        for warning in write_scenario(reader, examined, path):
            note(f"Warning: {printable(warning)}.")
        show(f"The scenario is in {path}.")

    def write_bag(folder: Path) -> None:
        clock = times.clock_of(reader, zone)
        show(f"{cut_bag(reader, clock, *time_window(clock, start, end), folder)} messages are in {folder}.")

    all_written = True
    with reading(bag, namespace) as reader:
        if scenario:
            check_target(scenario, reader)
            all_written &= try_to_write(scenario, lambda: cut_scenario(scenario))
        if out:
            all_written &= try_to_write(out, lambda: write_bag(out))
    for flaw in reader.flaws():
        note(f"Warning: {printable(flaw.cause)}.")
    if not all_written:
        raise typer.Exit(1)


@app.command()
def replay(
    bag: Bag,
    agent: Annotated[str, typer.Option(help="What if the agent had run this program?")] = "",
    gates: Annotated[str, typer.Option(help="What if these had been the gates?")] = "",
    site: Annotated[str, typer.Option(help="What if this had been the site?")] = "",
    _: Annotated[bool, typer.Option("--run-plugins", help="Changes nothing: replay runs no plugin.")] = False,
    namespace: Within = None,
    as_json: Json = False,
) -> None:
    """Decide again from a bag's recorded inputs, and compare with what was decided then."""
    from musher.recording.analysis.verdict import verdict_keys, verdict_lines
    from musher.recording.replay.replay import replay as replay_bag
    from musher.recording.replay.what_if import NO_EVIDENCE, what_if

    given = (("agent", agent, "agents"), ("gates", gates, "gates"), ("site", site, "sites"))
    changes = {key: Documents().locate(name, kind) for key, name, kind in given if name}
    with reporting_no_verdict(as_json):
        if changes:
            outcome = what_if(bag, changes, namespace=namespace)
        else:
            outcome = replay_bag(bag, namespace=namespace)
    verdict = verdict_keys(outcome.verdict, outcome.gaps)
    caveat = NO_EVIDENCE if changes and outcome.differences else ""
    if as_json:
        show(json.dumps(asdict(outcome) | {"note": caveat} | verdict, indent=2))
    else:
        _show_replay(outcome, caveat)
        for line in verdict_lines(verdict):
            show(line)
    raise typer.Exit(outcome.verdict.exit_status)


def _show_replay(outcome: "Replay", caveat: str) -> None:
    for each in outcome.first_differences:
        show(f"{each.node} first differs at {each.time:.2f} s:")
        show(f"  then {printable(each.recorded)}")
        show(f"  now  {printable(each.replayed)}")
        if each.why:
            show(f"  why  {printable(each.why)}")
    replayed = f"{counted(outcome.decisions, 'decision')} of {counted(len(outcome.nodes), 'node')} replayed"
    show(caveat or f"{replayed}: {counted(outcome.differences, 'difference')}")
    if outcome.incomplete:
        show(_left_out(outcome.incomplete, outcome.nodes))


def _left_out(incomplete: list[str], steps: dict[str, int]) -> str:
    """A node's first step only starts it."""
    kinds = {
        "Not replayed": [node for node in incomplete if steps.get(node, 0) <= 1],
        "Replayed only in part": [node for node in incomplete if steps.get(node, 0) > 1],
    }
    return " ".join(f"{kind}: {', '.join(nodes)}." for kind, nodes in kinds.items() if nodes)
