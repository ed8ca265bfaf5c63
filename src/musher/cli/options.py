"""The application, and the flags and output that its commands share."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

Json = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
Namespace = Annotated[str, typer.Option(help="The robot's ROS namespace. Skips the search for runs.")]
Rephrase = Annotated[bool, typer.Option("--rephrase", help="Let MUSHER_MODEL put explanations better.")]
Learning = Annotated[str, typer.Option(help="Options for goals without a plan, such as 'on, prompt(syntax)'.")]
Learned = Annotated[Path | None, typer.Option(help="The .asl file in which learned plans are kept.")]
RunNumber = Annotated[int | None, typer.Option("--run", help="Which run, by the number that it printed at its start.")]


class Sim(StrEnum):
    GAZEBO = "gazebo"
    EMBEDDED = "embedded"


class Architecture(StrEnum):
    TOURING = "touring"
    INTERRAP = "interrap"


def show(text: str) -> None:
    print(text, flush=True)


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
