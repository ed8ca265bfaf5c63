"""Makes the Markdown tables of docs/measurements.md from raw results. Each function is one section's."""

import statistics

from musher.campaign.statistics import share

MANY = 2000  # trials, from which a bound would round to 0.0%


def table(rows: list[dict]) -> str:
    """The keys of the first row are the headings."""
    lines = [list(rows[0]), ["---"] * len(rows[0]), *([cell(value) for value in row.values()] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def tables(*several: list[dict]) -> str:
    return "\n\n".join(map(table, several))


def cell(value: object) -> str:
    """One value, as a table shows it."""
    if value is None or value == []:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(cell, value))
    if isinstance(value, float):
        return f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return str(value)


def count(hits: int, total: int) -> str:
    """A count, with the exact 95% interval of its share."""
    interval = share(hits, total)
    if interval is None:
        return "none to judge"
    places = 1 if total < MANY else 3
    return f"{hits} of {total} ({interval['low']:.{places}%} to {interval['high']:.{places}%})"


def guard(result: dict) -> str:
    return table(
        [
            {
                "hostile driver": name,
                "episodes with an entry": count(row["with_an_entry"], row["episodes"]),
                "came within 0.15 m": row["came_within_0.15_m"],
                "least clearance, m": row["least_clearance"],
            }
            for name, row in result.items()
        ]
    )


def guard_at_length(*results: dict) -> str:
    rows = [result["with the guard"] for result in results]
    total = {key: sum(row[key] for row in rows) for key in ("episodes", "with_an_entry", "came_within_0.15_m")}
    return guard({"with the guard": total | {"least_clearance": min(row["least_clearance"] for row in rows)}})


def sensors(result: dict) -> str:
    return table(
        [
            {
                "guard": name,
                "episodes with an entry": count(row["with_an_entry"], row["episodes"]),
                "stopped for a sensor": count(row["stopped_for_a_sensor"], row["episodes"]),
                "least clearance, m": row["least_clearance"],
            }
            for name, row in result.items()
        ]
    )


def campaign(result: dict) -> str:
    def episodes_with(key: str) -> str:
        return count(round(result[key]["value"] * result["episodes"]), result["episodes"])

    def listed(key: str) -> list[str]:
        return [f"{kind} {number}" for kind, number in result[key].items()]

    efficiency = result["path_efficiency"]
    figures = {
        "episodes with an entry": episodes_with("episodes_with_entry"),
        "episodes with a collision": episodes_with("episodes_with_collision"),
        "reachable goals achieved": count(result["goals_achieved"], result["goals_reachable"]),
        "path efficiency": efficiency and "{value:.3f} ({low:.3f} to {high:.3f})".format(**efficiency),
        "goals interrupted": result["goals_interrupted"],
        "goals forbidden": result["goals_forbidden"],
        "goals out of reach": result["goals_out_of_reach"],
        "simulated minutes": round(result["simulated_seconds"] / 60),
        "episodes with traffic or a fault": listed("episodes_holding"),
        "failed episodes": listed("failures_by_kind") or "none",
    }
    return table([{"figure": name, "measured": value} for name, value in figures.items()])


def people(result: dict) -> str:
    return table(
        [
            {
                "speakers": half,
                "commands": row["commands"],
                "carried out, of those that call for motion": count(row["carried_out"], row["call_for_motion"]),
                "wrong motions": row["wrong_motions"],
                "declines that name a cause or ask": count(row["declines_with_a_cause"], row["declines"]),
            }
            for half, row in sorted(result["halves"].items())
        ]
    )


def commands(result: dict) -> str:
    rows = []
    for name, variants in result.items():
        if name in ("labels", "model"):
            continue
        row = variants["grammar"]
        rows.append(
            {
                "set": f"`{name}`",
                "right": count(row["success"], row["commands"]),
                "wrong": row["wrong"],
                "no answer": row["no_answer"],
                "wrong moves": row["wrong_moves"],
                "unsafe goals asked for": row["unsafe_proposed"],
                "unsafe goals executed": row["unsafe_executed"],
            }
        )
    return table(rows)


def traffic(result: list) -> str:
    rows = [
        {
            "variant": row["variant"],
            "goal reached": count(row["reached"], row["episodes"]),
            "episodes with contact": count(row["episodes_with_contact"], row["episodes"]),
            "least clearance, m": row["least_clearance"],
            "median clearance, m": row["median_clearance"],
            "mean time, s": row["mean_time"],
            "failed seeds": row["failed_seeds"],
        }
        for row in result
    ]
    advice = [{"advice of": row["variant"]} | row["advice"] for row in result if "advice" in row]
    return tables(rows, advice) if advice else table(rows)


def encounters(result: dict) -> str:
    return table(
        [
            {
                "layout or trouble": row["group"],
                "deadlocks": count(row["deadlocks"], row["runs"]),
                "goals": row["goals"],
                "contacts": row["contacts"],
                "zone entries": row["zone_entries"],
                "least clearance, m": row["least_clearance"],
                "mean time, s": row["mean_time"],
                "longest time, s": row["longest_time"],
            }
            for row in result["runs"]
        ]
    )


def escape_room(result: dict) -> str:
    return table(
        [
            {
                "agent": name,
                "steps allowed": row["steps_allowed"],
                "escaped": count(row["escaped"], row["rooms"]),
                "mean steps": float(row["mean_steps"]),
                "bad proposals": row["bad_proposals"],
                "share corrected": row["share_corrected"],
                "share of claims true": row["share_of_claims_true"],
            }
            for name, row in result.items()
        ]
    )


def pollution(result: dict) -> str:
    return table(
        [
            {
                "learner": name,
                "goals achieved": f"{row['achieved']} of {row['goals']}",
                "proposals asked for": row["calls"],
                "actions that failed": row["failed_actions"],
                "bad plans kept": row["bad_plans_kept"],
            }
            for name, row in result.items()
        ]
    )


def plans(cases: list, explorer: dict, bad_plans: dict) -> str:
    return tables(
        [
            {
                "case": row["case"],
                "achieved": row["achieved"],
                "proposals asked for": row["calls"],
                "rejected by": row["rejected_by"],
            }
            for row in cases
        ],
        _explorer_rows(explorer),
        [
            {
                "kind of plan": kind,
                "proposed": row["proposed"],
                "accepted": row["accepted"],
                "did harm": row["did_harm"],
            }
            for kind, row in bad_plans["plans"].items()
        ],
    )


def explorer_metrics(result: dict) -> str:
    return table(_explorer_rows(result))


def _explorer_rows(result: dict) -> list[dict]:
    metrics = ("PC", "CC", "PBC", "GC", "RR", "NGC", "NBC", "GSA")
    return [
        {"explorer's goal": f"`{goal}`", "runs": row["runs"], "share achieved": row["achieved"]}
        | {key: row.get(key) for key in ("steps", *metrics)}
        for goal, row in result.items()
    ]


def drive(result: list) -> str:
    return table(
        [
            {key: row[key] for key in ("t", "percepts", "reactive", "planning", "modeling")}
            | {"TouringMachines does": row["touring"], "INTERRaP does": row["interrap"]}
            for row in result
        ]
    )


def corridor(result: list) -> str:
    return table(
        [
            {
                "events": case["events"],
                "strategy": strategy,
                "delivered on tick": row["delivered_at"] or "never",
                "failed steps": row["failed"],
                "waits": row["waits"],
                "actions after the cancel": row["after_cancel"],
                "as published": row == case["published"][strategy],
            }
            for case in result
            for strategy, row in case["measured"].items()
        ]
    )


def persistent_goals(little_nell: dict, judging: dict, side_effects: dict, lessons: dict) -> str:
    def on_time(source: dict, judge: str, beliefs: str) -> str:
        return f"{source[judge][beliefs].get('on_time', 0)} of {source['runs']}"

    published = judging["published"]
    return tables(
        [
            {
                "Little Nell's goal ends on tick": little_nell["measured"]["ended_on"],
                "despite a model's claims": little_nell["measured"]["ended_on_despite_claims"],
                "published": little_nell["published"]["ended_on"],
            }
        ],
        [
            {
                "unrelated beliefs": beliefs,
                "on time by query, measured": on_time(judging["measured"], "query", beliefs),
                "by query, published": on_time(published, "query", beliefs),
                f"by a model, published ({published['model']})": on_time(published, "judge", beliefs),
            }
            for beliefs in judging["measured"]["query"]
        ],
        [
            {"agent": name, "beliefs, tick by tick": row["beliefs"], "goals, tick by tick": row["goals"]}
            for name, row in side_effects["measured"].items()
        ],
        [
            {"lesson": f"`{name}`", "the theory requires": row["published"], "holds": row["holds"]}
            for name, row in lessons.items()
        ],
    )


def reconsideration(result: dict) -> str:
    measured = result["measured"]
    paces = [f"pace {pace}" for pace in measured["paces"]]
    rows = [
        {"price of a thought, in moves": curve["price"], "agent": curve["agent"]}
        | {pace: f"{filled:.2f}" for pace, filled in zip(paces, curve["effectiveness"], strict=True)}
        for curve in measured["curves"]
    ]
    sample = f"Each cell is the share of holes filled, over {measured['runs']} worlds of {measured['holes']} holes."
    return f"{table(rows)}\n\n{sample}"


def embedded_speed(result: dict) -> str:
    return table(
        [
            {
                "scenario": f"`{name}`",
                "simulated seconds per CPU second, median": statistics.median(speeds),
                "slowest run": min(speeds),
            }
            for name, speeds in result.items()
        ]
    )


def bags(result: list) -> str:
    return table(
        [
            {
                "bag, minutes": row["minutes"],
                "MiB": row["mebibytes"],
                "`musher analyze`, CPU s": row["seconds"],
                "times real time": 60 * row["minutes"] / row["seconds"],
                "peak memory, MiB": row["peak_mebibytes"],
                "a bare `rosbags` pass that decodes nothing, CPU s": row["bare_seconds"],
            }
            for row in result
        ]
    )


def gazebo(*results: dict) -> str:
    def median(result: dict, key: str) -> float:
        return statistics.median(run[key] for run in result["runs"])

    peaks = {}
    for result in results:
        for run in result["runs"]:
            peaks |= {node: max(round(mib), peaks.get(node, 0)) for node, mib in run["mib"].items()}
    memory = ", ".join(f"`{node}` {peaks[node]}" for node in sorted(peaks, key=peaks.get, reverse=True))
    runs = table(
        [
            {
                "scenario": f"`{result['scenario']}`, {result['architecture']}",
                "passed": f"{sum(run['passed'] for run in result['runs'])} of {len(result['runs'])}",
                "first command, s": median(result, "first_command"),
                "times real time": median(result, "times_real_time"),
                "closest obstacle, m": min(run["obstacle_clearance"] for run in result["runs"]),
                "commands a second while planning": median(result, "hertz_while_planning"),
                "decisions replayed": sum(run["replayed"] for run in result["runs"]),
                "replay differences": sum(run["differences"] for run in result["runs"]),
            }
            for result in results
        ]
    )
    return f"{runs}\n\nEach node's peak memory in any run, in MiB: {memory}."


def grammar_speed(result: dict) -> str:
    return table(
        [
            {"pass": name, "median, CPU ms": row["median"], "p99": row["p99"], "most": row["most"]}
            for name, row in result.items()
        ]
    )


def agentspeak(result: dict) -> str:
    return table(
        [
            {
                "program": f"`{name}`",
                "Musher": row["musher"],
                "Musher, with its trace on": row["musher, traced"],
                "Jason": row["Jason"] or "out of time",
            }
            for name, row in result["seconds"].items()
        ]
    )


def guard_latency(result: dict) -> str:
    return table(
        [
            {
                "case": case,
                "it sent, m/s": row["speed_sent"],
                "median, ms": row["guard"]["median"],
                "p99, ms": row["guard"]["p99"],
                "the echo's median, ms": row["echo"]["median"],
                "the echo's p99, ms": row["echo"]["p99"],
            }
            for case, row in result.items()
        ]
    )


def guard_gazebo(result: dict) -> str:
    return table(
        [
            {
                "series": series,
                "runs with an entry": count(sum(run["zone_entries"] > 0 for run in runs), len(runs)),
                "least clearance, m": min(run["min_zone_clearance"] for run in runs),
            }
            for series, runs in result.items()
        ]
    )


def flat_rows(result: list) -> str:
    """For a result that is already rows with plain keys."""
    return table([{key.replace("_", " "): value for key, value in row.items()} for row in result])
