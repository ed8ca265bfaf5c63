"""`musher plans`: the learned plans of a running robot, or of a file."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from musher.base.files.documents import Documents, InputError
from musher.base.terminal_text import printable
from musher.cli.options import Namespace, RunNumber, app, show

plans = typer.Typer(no_args_is_help=True, help="List, approve or remove learned plans.")
app.add_typer(plans, name="plans")

File = Annotated[Path | None, typer.Option(help="A file of learned plans, while no robot is using it.")]


@plans.command("list")
def list_plans(file: File = None, run: RunNumber = None, namespace: Namespace = "") -> None:
    """Each with its origin and its record."""
    text = Documents().read(str(file)) if file else _ask("list_plans", run, namespace).removesuffix("//.")
    show("\n".join(map(printable, text.strip().splitlines()[2:])) or "No plan has been learned.")


@plans.command()
def approve(number: int, file: File = None, run: RunNumber = None, namespace: Namespace = "") -> None:
    """Let a plan that is waiting run, on probation."""
    show(_edit(file, number, "approve") if file else _ask(f"rule_on_plan(approve, {number})", run, namespace))


@plans.command()
def remove(number: int, file: File = None, run: RunNumber = None, namespace: Namespace = "") -> None:
    """Forget a plan."""
    show(_edit(file, number, "remove") if file else _ask(f"rule_on_plan(remove, {number})", run, namespace))


def _ask(goal: str, run: int | None, namespace: str) -> str:
    from musher.cli import finding_robots

    with closing(finding_robots.link_to(finding_robots.chosen(run, namespace), namespace)) as link:
        reply = finding_robots.say(link, goal, direct=True)
    if reply.outcome != "achieved":
        raise InputError(printable(reply.text))
    return reply.text


def _edit(file: Path, number: int, ruling: str) -> str:
    from musher.agent.learning.learned_plans import Library
    from musher.base.files.storage import write_atomically

    try:
        library = Library(Documents().read(str(file)))
    except ValueError as error:
        raise InputError(str(error), str(file), 1) from None
    if (learned := library.learned.get(number)) is None:
        raise InputError(f"there is no learned plan {number}", str(file))
    if ruling == "remove":
        del library.learned[number]
    elif learned.state == "waiting":
        learned.state = "probation"
    write_atomically(file, str(library))
    return f"I have {ruling}d plan {number}."
