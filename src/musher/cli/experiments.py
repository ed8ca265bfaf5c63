"""`musher experiment`: the published experiments, by name."""

import json
import os
import sys
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from musher.agent.learning.options import LearningOptions
from musher.agent.learning_bridge import system_options
from musher.base.files.documents import InputError, suggestion
from musher.base.messages.dialogue import ModelRequest
from musher.base.settings import Settings
from musher.experiments import commands, commitment
from musher.experiments.fleet import encounters, loading_dock
from musher.experiments.guard import hostile_driver, lying_sensors, site_rules
from musher.experiments.learning import bad_plans, escape_room, explorer, kitchen
from musher.experiments.learning.toy_learner import Source
from musher.experiments.navigation import explaining, reference_drive, replanning, traffic


@dataclass(frozen=True)
class Request:
    """The flags of `musher experiment`."""

    events: Sequence[str]
    episodes: int | None
    seed: int
    variants: Sequence[str]
    plot: Path | None
    sets: Sequence[str] = ()
    learning: str = ""

    def seeds(self, usual: int) -> range:
        """As many as `--episodes` asks for, or `usual`, from `--seed` on."""
        return range(self.seed, self.seed + (self.episodes or usual))


def _corridor(request: Request) -> object:
    try:
        return commitment.corridor(request.events) if request.events else commitment.corridor_table()
    except ValueError as error:
        raise InputError(f"--event: {error}") from None


def _judging(request: Request) -> object:
    runs = request.episodes or 10
    model = os.environ.get("MUSHER_MODEL")
    if not model:
        return commitment.judging(runs=runs, seed=request.seed)
    from musher.model.client import ModelClient

    client = ModelClient(model)
    schema = {
        "type": "object",
        "properties": {"answer": {"type": "string", "enum": ["YES", "NO"]}},
        "required": ["answer"],
        "additionalProperties": False,
    }

    def ask(prompt: str) -> str:
        reply = client.ask(
            ModelRequest(0.0, "", 'Reply in JSON: {"answer": "YES"} or {"answer": "NO"}.', prompt, json.dumps(schema))
        )
        if reply.error:
            raise ConnectionError(f"the model cannot judge: {reply.error}")
        return "YES" if '"YES"' in reply.text.upper() else "NO"

    return commitment.judging(ask, model=model, runs=runs, seed=request.seed)


def _reconsideration(request: Request) -> object:
    result = commitment.reconsideration(runs=request.episodes or 3, seed=request.seed)
    commitment.plot_reconsideration(result, _plot_path(request, "reconsideration"))
    return result


def _traffic(request: Request) -> object:
    _check_known("variant", request.variants, traffic.VARIANTS)
    path = _plot_path(request, "traffic")
    model = os.environ.get("MUSHER_MODEL", "")
    rows = traffic.compare(request.seeds(10), request.variants or traffic.VARIANTS, model, _progress)
    traffic.plot(rows, path)
    return rows


def _guard(request: Request) -> object:
    _check_known("variant", request.variants, hostile_driver.VARIANTS)
    return hostile_driver.experiment(request.episodes or 100, request.seed, request.variants)


def _dock(request: Request) -> object:
    _check_known("variant", request.variants, loading_dock.AGENTS)
    path = _plot_path(request, "dock")
    rows = loading_dock.study(request.seeds(1), request.variants or list(loading_dock.AGENTS), _progress)
    loading_dock.plot(rows, path)
    return rows


def _commands(request: Request) -> object:
    model = os.environ.get("MUSHER_MODEL", "")
    _check_known("variant", request.variants, commands.VARIANTS)
    _check_known("set", request.sets, commands.SETS)
    if not model and set(request.variants) - {"grammar"}:
        raise InputError("that variant needs a model: set MUSHER_MODEL, as `musher model serve` shows")
    variants = request.variants or (list(commands.VARIANTS) if model else ["grammar"])
    sets = {
        name: commands.evaluate(name, variants, model, _progress, request.episodes)
        for name in request.sets or commands.SETS
    }
    return {"labels": "model-labelled", "model": model or None} | sets


def _source() -> Source | None:
    model = os.environ.get("MUSHER_MODEL")
    if not model:
        return None
    from musher.model.client import ModelClient

    return Source(model, ModelClient(model).ask)


def _options(request: Request) -> LearningOptions:
    return replace(system_options(Settings(learning=request.learning)), approval=False)


def _pollution(request: Request) -> object:
    result = kitchen.pollution(_source(), request.seed, request.episodes or 200)
    kitchen.plot_pollution(result, _plot_path(request, "pollution"))
    return result


EXPERIMENTS: dict[str, tuple[str, Callable[[Request], object]]] = {
    "corridor": ("a courier and a door, under three commitment strategies", _corridor),
    "little_nell": ("a persistent goal ends on evidence, and on no near miss", lambda _: commitment.little_nell()),
    "side_effects": ("what is foreseen is not intended", lambda _: commitment.side_effects()),
    "lessons": ("a plan fails, intentions conflict, another agent takes over", lambda _: commitment.lessons()),
    "judging": ("a query against a model as the judge of 'achieved'", _judging),
    "reconsideration": ("bold against cautious agents, with a price on thinking; draws a plot", _reconsideration),
    "drive": ("the eight reference slices, under both architectures", lambda _: reference_drive.reference_drive()),
    "traffic": ("classic gates, default gates, INTERRaP and the adviser in seeded traffic; draws a plot", _traffic),
    "why": (
        "answers on stops, slowings and swerves in seeded traffic, against the simulator's truth",
        lambda request: explaining.experiment(request.seeds(20), _progress),
    ),
    "encounters": (
        "robots that meet in passages and at crossings, with lost messages and dead partners",
        lambda request: encounters.experiment(request.seeds(15), _progress),
    ),
    "dock": ("3, 6 and 9 robots at a loading dock, with and without each upper layer; draws a plot", _dock),
    "commands": ("everyday commands, read by the grammar, by a model and by both", _commands),
    "plans": (
        "generated plans: reuse, tea, an invented action and a false claim",
        lambda request: kitchen.cases(_source(), _options(request)),
    ),
    "explorer": (
        "ExplorerRobot, with the published metrics",
        lambda request: explorer.explorer(_source(), _options(request), request.seeds(5)),
    ),
    "pollution": ("a source that is wrong half the time, with the checks on and off; draws a plot", _pollution),
    "bad_plans": (
        "seeded bad plans, put to the robot's agent",
        lambda request: bad_plans.experiment(request.episodes or 1000, request.seed),
    ),
    "escape_room": (
        "fast and slow thinking, with the slow check on and off; draws the knowledge graph",
        lambda request: escape_room.run(_source(), request.seeds(50), _plot_path(request, "escape_room")),
    ),
    "guard": ("a hostile driver beside a zone, with the guard and without", _guard),
    "rules": (
        "a hostile driver among slow zones, one-way aisles and closing hours, with the guard and without",
        lambda request: site_rules.experiment(request.episodes or 100, request.seed),
    ),
    "sensors": (
        "the same driver while one sensor lies, with the guard's cross-checks and without; and with honest, noisy ones",
        lambda request: lying_sensors.experiment(request.episodes or 100, request.seed),
    ),
    "thinking": (
        "deciding when to think, against fixed rules",
        lambda request: replanning.compare(request.seeds(5), _progress),
    ),
}


def run(name: str, request: Request) -> object:
    """The experiment's result, as JSON data."""
    _check_known("experiment", [name], EXPERIMENTS)
    _, play = EXPERIMENTS[name]
    return play(request)


def _check_known(what: str, given: Sequence[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            raise InputError(f"unknown {what} '{name}'; {suggestion(name, known)}")


def _plot_path(request: Request, name: str) -> Path:
    path = (request.plot or Path("runs", f"{name}.png")).absolute()
    if path.suffix not in (".png", ".svg", ".pdf"):
        raise InputError("--plot takes a .png, .svg or .pdf file")
    path.parent.mkdir(parents=True, exist_ok=True)
    print(f"The plot goes to {path}", file=sys.stderr)
    return path


def _progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
