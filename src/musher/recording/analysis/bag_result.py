"""What was found in a bag, as `musher analyze --json` prints it."""

from collections import defaultdict
from dataclasses import asdict
from typing import Any

from musher.base.messages import topics
from musher.explain.clock import WALL_TIME, Clock
from musher.recording.analysis.bag_analysis import BagAnalysis
from musher.recording.analysis.incidents import Incident
from musher.recording.analysis.timeline import Span


def result_of(found: BagAnalysis) -> dict[str, Any]:
    """A run's result, with the keys that only a bag can fill."""
    clock = found.clock
    bag = found.bag

    def listed(*kinds: str) -> list[dict[str, Any]]:
        return [told(span, clock) for span in found.spans if span.kind in kinds]

    result = found.analysis.result(bag.folder.absolute())
    return result | {
        "duration": round(found.end - found.start, 2),
        "window": None if found.request.is_whole else [round(at - clock.began, 2) for at in (found.start, found.end)],
        "incidents": [told_incident(each, clock) for each in found.incidents],
        "zone_entries": result["zone_entries"] if found.has_site else None,
        "collisions": result["collisions"] if bag.has(topics.SCENE) else None,
        "began": clock.tell(clock.began) if clock.began > WALL_TIME else None,
        "pose_from": found.pose_source,
        "warnings": list(dict.fromkeys([*bag.storage.warnings, *found.analysis.shortfalls, *found.notes])),
        "harm": listed("entry", "collision", "breach"),
        "near_misses": listed("near_miss"),
        "seconds_driven_by": _seconds_driven_by(found.spans),
        "layers": listed("layer"),
        "gate_interventions": listed("gate"),
        "guard_interventions": listed("guard"),
        "unguarded": listed("unguarded"),
        "intentions": listed("intention"),
        "sensor_gaps": listed("sensor_gap"),
        "stops": listed("stop"),
        "pose_jumps": listed("pose_jump"),
        "cross_checks": listed("cross_check"),
        "motion": found.observations.motion(),
        "nearest_obstacle": found.observations.nearest_obstacle(clock.began),
        "recorded_by_musher": bag.is_ours,
        "bag_duration": round(bag.storage.contents.seconds, 2),
        "topics": bag.storage.contents.topics(),
        "latency": _latencies(found),
        "model": {key: found.timeline.model[key] for key in ("calls", "failed", "tokens", "prompt_tokens")},
    }


def told(span: Span | Incident, clock: Clock) -> dict[str, Any]:
    """With its times in seconds into the bag."""
    began = clock.began
    times = {"start": round(span.start - began, 2), "end": round(span.end - began, 2)}
    return asdict(span) | times | {"clock": clock.tell(span.start) if began > WALL_TIME else None}


def told_incident(incident: Incident, clock: Clock) -> dict[str, Any]:
    """The same, with its gravity in a word."""
    return told(incident, clock) | {"gravity": incident.gravity.name.lower()}


def _seconds_driven_by(spans: list[Span]) -> dict[str, float]:
    """For each layer, the longest first."""
    seconds = defaultdict[str, float](float)
    for span in spans:
        if span.kind == "layer":
            seconds[span.subject] += span.end - span.start
    return {layer: round(seconds[layer], 2) for layer in sorted(seconds, key=lambda layer: -seconds[layer])}


def _latencies(found: BagAnalysis) -> dict[str, dict[str, float]]:
    """In the embedded simulator a search takes a fixed time, which is no measurement."""
    latencies = found.timeline.latencies()
    scene = found.analysis.scene
    if scene and scene.sim == "embedded":
        latencies.pop("route search", None)
    return latencies
