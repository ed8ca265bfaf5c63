"""Little Nell: a goal must end when it is achieved, not when it nearly is, and however much else is believed."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable
from typing import Any

from musher.bdi import Agent, Struct, struct

STORY = ("hero_running", "hero_at_nell", "nell_grabbed", "nell_off_tracks", "train_passed", "nell_rescued")
GOAL = STORY[-1]
HORIZON = 12
OUTCOMES = ("on_time", "early", "late", "never")

HERO = "+!nell_rescued <- .wait(false).  // it works at the rescue until the goal is released"

PUBLISHED = {
    "model": "deepseek-chat, temperature 0.3",
    "runs": 10,
    "query": {count: {"on_time": 10} for count in ("0", "10", "40", "100")},
    "judge": {"0": {"on_time": 10}, "10": {"on_time": 10}, "40": {"on_time": 10}, "100": {"late": 1, "never": 9}},
}

_THINGS = ("barn", "bell", "bridge", "cart", "clock", "creek", "fence", "horse", "lamp", "mill", "well", "wagon")
_STATES = ("old", "painted", "wet", "quiet", "broken", "tall", "dusty", "empty", "warm", "heavy", "new", "far")


def little_nell() -> dict[str, Any]:
    """The tick on which the goal ends, also when a model claims the rescue on every tick before."""
    return {
        "story": list(STORY),
        "measured": {"ended_on": _tell([]), "ended_on_despite_claims": _tell([], model_claims=True)},
        "published": {"ended_on": len(STORY)},
    }


def judging(
    ask: Callable[[str], str] | None = None,
    *,
    model: str = "unnamed model",
    counts: tuple[int, ...] = (0, 10, 40, 100),
    runs: int = 10,
    seed: int = 0,
) -> dict[str, Any]:
    """Judge "achieved" by query and, given `ask(prompt)`, by a model, among `counts` unrelated beliefs.

    The model is asked once a tick until it says yes: at most 12 times a run.
    """
    measured: dict[str, Any] = {"model": None, "runs": runs, "query": _tally(None, counts, runs, seed), "judge": None}
    if ask is not None:
        measured["model"] = "scripted" if ask is scripted_judge else model
        measured["judge"] = _tally(ask, counts, runs, seed)
    return {"measured": measured, "published": PUBLISHED}


def scripted_judge(prompt: str) -> str:
    """A stand-in for a model that never errs. It tests the harness, and says nothing about any model."""
    return "YES" if f"- {GOAL}" in prompt.splitlines() else "NO"


def _tally(ask: Callable[[str], str] | None, counts: tuple[int, ...], runs: int, seed: int) -> dict[str, Any]:
    table = {}
    for count in counts:
        ends = [_tell(_unrelated(count, random.Random(f"{seed}/{count}/{run}")), ask) for run in range(runs)]
        outcomes = Counter(map(_outcome, ends))
        table[str(count)] = {outcome: outcomes[outcome] for outcome in OUTCOMES if outcomes[outcome]}
    return table


def _outcome(tick: int | None) -> str:
    if tick is None:
        return "never"
    if tick < len(STORY):
        return "early"
    return "on_time" if tick == len(STORY) else "late"


def _unrelated(count: int, chance: random.Random) -> list[Struct]:
    return [struct(f"{chance.choice(_THINGS)}_{number}_is_{chance.choice(_STATES)}") for number in range(count)]


def _tell(unrelated: list[Struct], ask: Callable[[str], str] | None = None, model_claims: bool = False) -> int | None:
    """Play the story, and return the tick on which the goal ended."""
    agent = Agent(HERO, trace=False)
    for belief in unrelated:
        agent.add_percept(belief)
    # A model's word is no evidence to the engine, so to let one judge, the host has to pass its verdict off as a fact.
    goal = agent.pursue(GOAL, until=GOAL if ask is None else "judged_achieved")
    for tick in range(1, HORIZON + 1):
        if tick <= len(STORY):
            agent.add_percept(STORY[tick - 1])
        if model_claims:
            agent.believe(GOAL, source="model")
        if ask is not None and _says_yes(ask(_prompt(agent.beliefs()))):
            agent.believe("judged_achieved")
        agent.step(tick)
        if goal.done:
            return tick
    return None


def _prompt(beliefs: list[Struct]) -> str:
    listing = "\n".join(f"- {name}" for name in sorted(belief.name for belief in beliefs))
    return f"An agent has the goal {GOAL}. It believes:\n{listing}\nHas the goal been achieved? Answer YES or NO."


def _says_yes(reply: str) -> bool:
    return reply.strip().lstrip("*\"'`").lower().startswith("yes")
