"""Puts the analyses of a recording's robots together. They come by name, and a robot on its own has none."""

from collections.abc import Mapping
from typing import Any

from musher.recording.analysis.bag_analysis import BagAnalysis
from musher.recording.analysis.bag_result import told, told_incident
from musher.recording.analysis.incidents import rank
from musher.recording.analysis.summary import fleet_result
from musher.recording.analysis.verdict import Verdict, verdict_on

Analyses = Mapping[str, BagAnalysis]


def verdict_of(examined: Analyses) -> Verdict:
    """Of them all."""
    analyses = [each.analysis for each in examined.values()]
    shortfalls = [shortfall for each in analyses for shortfall in each.shortfalls]
    return verdict_on(failed=not all(each.passed for each in analyses), shortfalls=shortfalls)


def result_of(examined: Analyses, results: Mapping[str, dict[str, Any]]) -> dict[str, Any]:
    """What `analyze --json` prints, given each robot's own result."""
    if "" in results:
        return results[""]
    total = fleet_result({name: each.analysis for name, each in examined.items()})
    if any(each["collisions"] is None for each in results.values()):
        total["collisions"] = None
    duration = max(each["duration"] for each in results.values())
    return total | {"duration": duration, "incidents": told_incidents(examined), "robots": results}


def told_incidents(examined: Analyses) -> list[dict[str, Any]]:
    """Every robot's, the gravest first."""
    pairs = [(incident, name) for name, each in examined.items() for incident in each.incidents]
    return [
        told_incident(incident, examined[name].clock) | {"robot": name}
        for incident, name in sorted(pairs, key=lambda pair: rank(pair[0]))
    ]


def told_spans(examined: Analyses) -> list[dict[str, Any]]:
    """Every robot's, by time. Those of a fleet name their robot."""
    rows = [
        told(span, each.clock) | ({"robot": name} if name else {})
        for name, each in examined.items()
        for span in each.spans
    ]
    return sorted(rows, key=lambda row: row["start"])
