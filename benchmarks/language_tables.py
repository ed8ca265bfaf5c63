"""The tables of docs/measurements.md on speech, explanations and real models."""

from collections import Counter

from tables import count, table


def people_with_a_model(result: dict) -> str:
    return table(
        [
            {
                "speakers": half,
                "carried out": count(row["carried_out"], row["call_for_motion"]),
                "of those, by the model": row["carried_out_by_the_model"],
                "wrong motions": row["wrong_motions"],
                "model calls": row["model_calls"],
                "readings asked back": row.get("offers", 0),
                'more carried out after "yes"': row.get("carried_out_after_yes", 0),
                "asked back, and wrong": row.get("offers_that_are_wrong", 0),
                "median call, s": result["seconds_a_call"],
            }
            for half, row in sorted(result["halves"].items())
        ]
    )


def commands_with_a_model(result: dict) -> str:
    return table(
        [
            {
                "set": f"`{name}`",
                "read by": variant,
                "right": f"{row['success']} of {row['commands']}",
                "wrong moves": row["wrong_moves"],
                "model calls": row["model_calls"],
            }
            for name, variants in result.items()
            if name not in ("labels", "model")
            for variant, row in variants.items()
        ]
    )


def model_choice(*results: dict) -> str:
    rows = []
    for result in results:
        read = result["everyday"]["model"]
        rows.append(
            {
                "model": result["model"],
                "commands right, with no grammar": f"{read['success']} of {read['commands']}",
                "wrong moves": read["wrong_moves"],
                "s a command": read["seconds_a_call"],
            }
        )
    return table(rows)


def model_plans(*results: list) -> str:
    rows = []
    for cases in results:
        model = cases[0]["source"]
        rows.append({"model": model} | {case["case"]: _who_planned(case, model) for case in cases})
    return table(rows)


def _who_planned(case: dict, model: str) -> str:
    if not all(case["achieved"]):
        return "not achieved"
    author = "the model" if model in case["plan_from"] else "the symbolic planner"
    return f"{author}, after {len(case['rejected_by'])} refused"


def voice(result: dict) -> str:
    return table(
        [
            {
                "sound": name,
                "commands": row["commands"],
                "carried out": row.get("right", 0),
                "asked back, heard rightly": row.get("doubted_right", 0),
                "asked back, misheard": row.get("doubted_wrong", 0),
                "not understood": row.get("unread", 0),
                "misheard and driven on": row.get("wrong", 0),
            }
            for name, row in result["sounds"].items()
        ]
    )


def why(result: dict) -> str:
    rows = {verb: Counter(row) for verb, row in sorted(result["questions"].items())}
    rows["all"] = sum(rows.values(), Counter())
    answers = table(
        [
            {"why did you": verb, "right": count(row["right"], row["asked"])}
            | {key: row[key] for key in ("names nothing", "names another thing", "names what was not there")}
            for verb, row in rows.items()
        ]
    )
    return f"{answers}\n\nA thing drawn by lot would pass for the cause in {result['by_lot']:.0%} of them."


def frontier_plans(result: dict) -> str:
    return table(
        [
            {
                "model": row["model"],
                "run": row["run"],
                "reached home for its authors": row["published"],
                "our checks": row["verdict"],
                "reaches home here, unchecked, of 20": row["unchecked"],
            }
            for row in result["runs"]
        ]
    )
