"""Draws the knowledge graph: solid for what is trusted, dashed for claims, and orange for what is false."""

from collections.abc import Sequence
from pathlib import Path

from musher.agent.learning.knowledge_graph import Triple


def draw_graph(triples: Sequence[Triple], path: Path) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    columns = [list(dict.fromkeys(getattr(each, end) for each in triples)) for end in ("subject", "object")]
    height = max(*map(len, columns), 1)
    at = [
        {name: (side, -(row + 0.5) * height / len(names)) for row, name in enumerate(names)}
        for side, names in enumerate(columns)
    ]
    with matplotlib.rc_context({"text.parse_math": False, "font.size": 9}):
        figure = Figure(figsize=(7, 1 + 0.55 * height), layout="constrained")
        axes = figure.subplots()
        axes.set(
            xlim=(-0.2, 1.2),
            ylim=(-height, 0),
            title="Solid: trusted. Dashed: claimed, with its confidence. Orange: false.",
        )
        axes.axis("off")
        for index, each in enumerate(triples):
            (x, y), (u, v), share = at[0][each.subject], at[1][each.object], 0.25 + 0.17 * (index % 4)
            colour, claimed = "#0072b2" if each.holds else "#d55e00", each.confidence < 1
            axes.plot([x, u], [y, v], "--" if claimed else "-", color=colour, lw=1)
            label = "not " * (not each.holds) + each.relation + f" {each.confidence:.2f}" * claimed
            axes.text(
                x + share * (u - x),
                y + share * (v - y),
                label,
                color=colour,
                ha="center",
                va="center",
                bbox={"color": "white", "pad": 1},
            )
        for name, (x, y) in (each for column in at for each in column.items()):
            axes.text(x, y, name, ha="center", va="center", bbox={"boxstyle": "round", "facecolor": "#f1f4f7"})
        figure.savefig(path, dpi=110)
