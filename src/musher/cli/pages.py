"""The commands that serve a page with no robot running."""

import signal
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from musher.base.files.documents import Documents
from musher.cli.bag_files import analyse, reporting_no_verdict
from musher.cli.bags import Bag, Within, Zone
from musher.cli.options import app, show

if TYPE_CHECKING:
    from musher.console.shown_robot import ShownRobots
    from musher.recording.analysis.fleet_analysis import Analyses

Address = Annotated[str, typer.Option("--port", metavar="[HOST:]PORT", help="By default the first free from 8740.")]


@app.command()
def console(bag: Bag, address: Address = "0", zone: Zone = "", namespace: Within = None) -> None:
    """Serve the console over a recording, or the report of another robot's bag, until Ctrl-C."""
    from musher.base.messages import topics
    from musher.console.bag_review import BagReview
    from musher.console.report import report_page
    from musher.recording.analysis.times import clock_of_all
    from musher.recording.bag.robots import readers_of

    def analyse_all() -> "Analyses":
        own = readers_of(bag, namespace)
        fleet = list(own.values())
        return {name: analyse(each, "", "husky_a200", "", "", None, "", zone, fleet) for name, each in own.items()}

    with reporting_no_verdict(as_json=False):
        readers = readers_of(bag, namespace)
        if all(reader.has(topics.PERCEPTS) for reader in readers.values()):
            review = BagReview(readers, clock_of_all(readers.values(), zone), analyse_all)
            _serve("console", address, review.robots, review=review)
        else:
            _serve("console", address, {}, report=report_page(analyse_all()))


@app.command()
def edit(
    file: Annotated[str, typer.Argument(help="A site, a scenario, or the YAML of a Nav2 map.")],
    out: Annotated[
        Path | None, typer.Option(help="The site file to write for a map; by default site.yaml beside it.")
    ] = None,
    robot: Annotated[str, typer.Option(help="The profile whose margin is shown.")] = "husky_a200",
    address: Address = "0",
) -> None:
    """Draw forbidden areas, slow zones, aisles and places in a browser, until Ctrl-C."""
    from musher.base.files.documents import SHIPPED
    from musher.base.robot_profile_file import load_robot
    from musher.console.editor_routes import EditorRoutes
    from musher.console.site_draft import SiteDraft

    documents = Documents()
    source = documents.locate(file, "scenarios")
    beside = Path() if source.startswith(SHIPPED) else Path(source).parent
    draft = SiteDraft(source, out or beside / "site.yaml")
    if out and draft.path != out:
        raise typer.BadParameter("a site file of your own is changed in place", param_hint="--out")
    draft.site()  # so that a fault shows here
    show(f"Changes are saved to {draft.path}")
    profile = load_robot(documents.locate(robot, "robots"), documents)
    _serve("editor", address, {}, editor=EditorRoutes(lambda: draft, profile))


def _serve(what: str, address: str, robots: "ShownRobots", **more: Any) -> None:
    from musher.console.access import prepare
    from musher.console.server import ConsoleServer

    address, url = prepare(address)
    with closing(ConsoleServer(address, robots, **more)):
        show(f"The {what} is at {url}")
        signal.pause()
