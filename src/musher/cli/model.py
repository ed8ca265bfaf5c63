"""`musher model serve`."""

import time
from typing import Annotated

import typer

from musher.cli.options import app, note, show

model = typer.Typer(no_args_is_help=True, help="A local language model.")
app.add_typer(model, name="model")


@model.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="On loopback; 0 takes any free one.")] = 11435,
    name: Annotated[str, typer.Option("--model", help="smollm2-135m, smollm2-360m or smollm2-1.7b.")] = "smollm2-1.7b",
) -> None:
    """Serve a model behind an OpenAI-compatible address until Ctrl-C, and print the settings that reach it."""
    from musher.base.child_processes import Interruption
    from musher.model.ollama import serving

    with serving(name, port, note) as (server, address):
        interruption = Interruption()
        note("The model is ready; its first answer is the slowest. To use it from another shell:")
        show(f"export MUSHER_MODEL={name} OPENAI_BASE_URL={address} OPENAI_API_KEY=none")
        while not interruption.signal:
            if server.process.poll() is not None:
                raise ConnectionError(server.death_report())
            time.sleep(0.2)
