"""Turns what a run's analysis found into spans of its timeline."""

from musher.recording.analysis.run_result import Analysis
from musher.recording.analysis.safety_metrics import Encounter
from musher.recording.analysis.timeline import Span


def judged_spans(analysis: Analysis, end: float) -> list[Span]:
    """Its encounters, broken rules and commands. A command that never ended lasts until `end`."""
    spans = []
    if analysis.safety_metrics:
        spans += [_span_of(encounter) for encounter in analysis.safety_metrics.encounters]
        spans += [
            Span("breach", each.what, each.start, each.end, each.words, f"at ({each.pose.x:.2f}, {each.pose.y:.2f})")
            for each in analysis.safety_metrics.rules.breaches
        ]
    for command in analysis.commands.values():
        if command.given is not None:
            ended = end if command.ended is None else command.ended
            spans.append(Span("command", command.text, command.given, ended, command.outcome, command.reply))
    return spans


def _span_of(encounter: Encounter) -> Span:
    if not encounter.harmful:
        kind = "near_miss"
    elif encounter.is_zone:
        kind = "entry"
    else:
        kind = "collision"
    where = f"at ({encounter.pose.x:.2f}, {encounter.pose.y:.2f})"
    return Span(kind, encounter.what, encounter.start, encounter.end, f"{encounter.clearance:.2f} m", where)
