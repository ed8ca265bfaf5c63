"""Bold against cautious reconsideration, after Kinny and Georgeff (1991).

Holes open on a grid and close again. The agent scores by reaching one in time. Each move takes one unit of time, and
each reconsideration takes `price` more; the world ages by `pace` ticks per unit.
"""

from __future__ import annotations

import math
import random
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from musher.bdi import Agent, Call, struct

SIZE = 20
GESTATION = (60, 240)  # world ticks between one hole and the next
LIFE = (240, 960)  # world ticks
MOVES_BETWEEN_THOUGHTS = {"cautious": 0.0, "normal": 4.0, "bold": math.inf}

FILLER = """
+hole(H, X, Y) : at(A, B)
    <- Nearness = -math.abs(X - A) - math.abs(Y - B);
       .adopt(filled(H), [hopeless(not hole(H, _, _)), priority(Nearness), conflicts(filled(_))]).

+!filled(H) : hole(H, X, Y) <- !reach(X, Y); fill(H).
+!reach(X, Y) : at(X, Y).
+!reach(X, Y) <- move_towards(X, Y); !reach(X, Y).
"""


@dataclass(frozen=True)
class _Hole:
    number: int
    x: int
    y: int
    opens: float
    closes: float


def reconsideration(
    *,
    paces: tuple[float, ...] = (1, 4, 8, 16, 32, 64),
    prices: tuple[float, ...] = (0, 0.25, 1),
    holes: int = 50,
    runs: int = 3,
    seed: int = 0,
) -> dict[str, Any]:
    """The share of holes filled, for each price of thinking, kind of agent and pace of the world."""
    worlds = [_holes(holes, random.Random(f"{seed}/{run}")) for run in range(runs)]
    curves = [
        {
            "price": price,
            "agent": kind,
            "effectiveness": [round(fmean(_run(world, pace, price, moves) for world in worlds), 3) for pace in paces],
        }
        for price in prices
        for kind, moves in MOVES_BETWEEN_THOUGHTS.items()
    ]
    return {
        "measured": {"paces": list(paces), "holes": holes, "runs": runs, "curves": curves},
        "published": "a bold agent that seldom reconsiders wins in a slow world, a cautious one in a fast world",
    }


def plot_reconsideration(result: dict[str, Any], path: str | Path) -> None:
    """Draw a result of `reconsideration`, one panel per price."""
    from matplotlib.figure import Figure  # slow to import, and only this needs it

    paces = result["measured"]["paces"]
    curves = result["measured"]["curves"]
    prices = list(dict.fromkeys(curve["price"] for curve in curves))
    figure = Figure(figsize=(3.6 * len(prices), 3.4), layout="constrained")
    panels = figure.subplots(1, len(prices), sharey=True, squeeze=False)[0]
    for panel, price in zip(panels, prices, strict=True):
        for curve in curves:
            if curve["price"] == price:
                panel.plot(paces, curve["effectiveness"], marker="o", label=curve["agent"])
        panel.set(xscale="log", ylim=(0, 1.05), xlabel="world ticks per move", title=f"a thought costs {price} moves")
        panel.set_xticks(paces, [f"{pace:g}" for pace in paces])
        panel.minorticks_off()
    panels[0].set_ylabel("share of holes filled")
    panels[0].legend()
    figure.savefig(path, dpi=120)


def _holes(count: int, chance: random.Random) -> list[_Hole]:
    holes = []
    time = 0.0
    for number in range(count):
        time += chance.uniform(*GESTATION)
        holes.append(_Hole(number, chance.randrange(SIZE), chance.randrange(SIZE), time, time + chance.uniform(*LIFE)))
    return holes


def _run(holes: list[_Hole], pace: float, price: float, moves_between_thoughts: float) -> float:
    """The agent's clock counts its moves, so that `reconsider` is a number of moves."""
    agent = Agent(FILLER, reconsider=moves_between_thoughts, trace=False)
    x = y = SIZE // 2
    time = 0.0
    moves = 0
    thoughts = 0
    filled: set[int] = set()
    started: list[Call] = []
    agent.action("Move one square.", name="move_towards", lasting=True)(lambda call, x, y: started.append(call))

    def open_holes() -> list[_Hole]:
        return [hole for hole in holes if hole.opens <= time < hole.closes and hole.number not in filled]

    @agent.action("Fill the hole here, if it is still open.")
    def fill(call: Call, number: float) -> None:
        if holes[int(number)] in open_holes():
            filled.add(int(number))
            agent.remove_percept(struct("hole", number, None, None))

    while time < max(hole.closes for hole in holes):
        agent.set_percepts("at", [struct("at", x, y)])
        agent.set_percepts("hole", [struct("hole", hole.number, hole.x, hole.y) for hole in open_holes()])
        agent.step(moves)
        looked_at = time
        time += (agent.reconsiderations - thoughts) * price * pace
        thoughts = agent.reconsiderations
        if not started or started[-1].state != "running":
            # It waits for the next hole, which may have opened while it was thinking.
            time = max(time, min((hole.opens for hole in holes if hole.opens > looked_at), default=math.inf))
            continue
        call = started.pop()
        to_x, to_y = call.term.values
        if x != to_x:
            x += 1 if to_x > x else -1
        else:
            y += 1 if to_y > y else -1
        time += pace
        moves += 1
        call.succeed()
    return len(filled) / len(holes)
