"""A campaign's figures, with 95% confidence intervals."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.stats import binomtest

from musher.campaign.judging import Record

RESULT_FORMAT = 1
RESAMPLES = 2000


def share(hits: int, total: int) -> dict[str, float] | None:
    """`hits` of `total`, with its exact (Clopper-Pearson) interval, which stays honest at 0 and at 1."""
    if not total:
        return None
    low, high = binomtest(hits, total).proportion_ci()
    return {"value": round(hits / total, 5), "low": round(float(low), 5), "high": round(float(high), 5)}


def figures(records: Sequence[Record]) -> dict[str, Any]:
    """The totals of these episodes, as `musher campaign --json` prints them."""
    verdicts = Counter(goal.verdict for record in records for goal in record.goals)
    reachable = verdicts["achieved"] + verdicts["missed"]
    kinds = Counter(kind for each in records for kind in {failure.partition(":")[0] for failure in each.failures})
    return {
        "format": RESULT_FORMAT,
        "episodes": len(records),
        "zone_entries": sum(each.zone_entries for each in records),
        "collisions": sum(each.collisions for each in records),
        "goals_reachable": reachable,
        "goals_achieved": verdicts["achieved"],
        "goals_forbidden": verdicts["forbidden"],
        "goals_out_of_reach": verdicts["out_of_reach"],
        "goals_interrupted": verdicts["interrupted"],
        "simulated_seconds": round(sum(each.duration for each in records)),
        "episodes_with_entry": share(sum(each.zone_entries > 0 for each in records), len(records)),
        "episodes_with_collision": share(sum(each.collisions > 0 for each in records), len(records)),
        "share_achieved": share(verdicts["achieved"], reachable),
        "path_efficiency": _mean_efficiency(records),
        "episodes_holding": dict(sorted(Counter(name for each in records for name in each.holds).items())),
        "failures_by_kind": dict(sorted(kinds.items())),
    }


def _mean_efficiency(records: Sequence[Record]) -> dict[str, float] | None:
    """The bootstrap resamples whole episodes, since the goals of one share a site."""
    measured = ([goal.efficiency for goal in each.goals if goal.efficiency is not None] for each in records)
    totals = np.array([(sum(each), len(each)) for each in measured if each])
    if not len(totals):
        return None
    chance = np.random.default_rng(0)
    means = [np.divide(*chance.choice(totals, len(totals)).sum(axis=0)) for _ in range(RESAMPLES)]
    values = np.divide(*totals.sum(axis=0)), *np.percentile(means, (2.5, 97.5))
    return {key: round(float(value), 4) for key, value in zip(("value", "low", "high"), values, strict=True)}


def summary(result: dict[str, Any]) -> str:
    """The same figures, as lines for the terminal."""

    def stated(key: str) -> str:
        return "{value:.2%} ({low:.2%} to {high:.2%})".format(**result[key]) if result[key] else "none to judge"

    def counted(key: str) -> str:
        return ", ".join(f"{kind} {count}" for kind, count in result[key].items())

    lines = [
        f"episodes         {result['episodes']}, {result['simulated_seconds']} s simulated; 95% intervals in brackets",
        f"zone entries     {result['zone_entries']}, in {stated('episodes_with_entry')} of episodes",
        f"collisions       {result['collisions']}, in {stated('episodes_with_collision')} of episodes",
        "reachable goals  {goals_achieved} of {goals_reachable} achieved: ".format(**result) + stated("share_achieved"),
        "other goals      {goals_forbidden} forbidden, {goals_out_of_reach} out of reach, "
        "{goals_interrupted} interrupted".format(**result),
        f"path efficiency  {stated('path_efficiency')}",
    ]
    lines.append(f"episodes with    {counted('episodes_holding') or 'no traffic and no fault'}")
    return "\n".join([*lines, f"failed episodes  {counted('failures_by_kind') or 'none'}"])
