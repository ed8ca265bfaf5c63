"""Draws the knowledge graph: solid for what is trusted, dashed for claims, and orange for what is false."""

from collections.abc import Sequence
from pathlib import Path

from musher.agent.learning.knowledge_graph import Triple


def draw_graph(triples: Sequence[Triple], path: Path) -> None:
    """Saves a picture with the subjects on the left and the objects on the right."""
    import matplotlib
    from matplotlib.figure import Figure

    subjects = list(dict.fromkeys(each.subject for each in triples))
    objects = list(dict.fromkeys(each.object for each in triples))
    height = max(len(subjects), len(objects), 1)
    left = _column(subjects, 0, height)
    right = _column(objects, 1, height)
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
            x, y = left[each.subject]
            u, v = right[each.object]
            share = 0.25 + 0.17 * (index % 4)  # staggered, so that labels do not overlap
            colour = "#0072b2"
            line = "-"
            label = each.relation
            if not each.holds:
                colour = "#d55e00"
                label = f"not {label}"
            if each.confidence < 1:
                line = "--"
                label += f" {each.confidence:.2f}"
            axes.plot([x, u], [y, v], line, color=colour, lw=1)
            axes.text(
                x + share * (u - x),
                y + share * (v - y),
                label,
                color=colour,
                ha="center",
                va="center",
                bbox={"color": "white", "pad": 1},
            )
        for name, (x, y) in (*left.items(), *right.items()):
            axes.text(x, y, name, ha="center", va="center", bbox={"boxstyle": "round", "facecolor": "#f1f4f7"})
        figure.savefig(path, dpi=110)


def _column(names: list[str], x: float, height: float) -> dict[str, tuple[float, float]]:
    return {name: (x, -(row + 0.5) * height / len(names)) for row, name in enumerate(names)}
