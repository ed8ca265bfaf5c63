"""The tables of docs/measurements.md for BARN, people on foot, large sites, long replays and a busy fleet."""

from collections import Counter
from statistics import mean

from tables import table


def barn(*results: dict) -> str:
    rows = []
    for result in results:
        runs = result["runs"]
        endings = Counter(each["ending"] for each in runs)
        rows.append(
            {
                "worlds": result["set"],
                "simulator": result["sim"],
                "`corner_speed`": result["corner_speed"],
                "score, of 0.5": f"{result['score']:.4f}",
                "arrived": f"{endings['arrived']} of {len(runs)}",
                "collided": endings["collided"],
                "timed out": endings["timed out"],
                "mean time, s": mean(each["seconds"] for each in runs),
                "least clearance, m": min(each["clearance"] for each in runs),
            }
        )
    return table(rows)


def crowds(*results: dict) -> str:
    return table([_crossings(result, robot) for result in results for robot in ("musher", "straight")])


def _crossings(result: dict, robot: str) -> dict:
    runs = result["runs"]
    arrived = [each for each in runs if each[robot]["seconds"] is not None]
    contacts = [contact for each in runs for contact in each[robot]["contacts"]]

    def mean_time(along_the_flow: bool) -> float | None:
        times = [each[robot]["seconds"] for each in arrived if each["along_the_flow"] == along_the_flow]
        return mean(times) if times else None

    return {
        "begun later by, s": result["later"],
        "robot": {"musher": "Musher", "straight": "blind and straight"}[robot],
        "arrived": f"{len(arrived)} of {len(runs)}",
        "along the flow, mean s": mean_time(along_the_flow=True),
        "across it": mean_time(along_the_flow=False),
        "contacts while it moved": sum(each["moving"] for each in contacts),
        "of those, from behind or on appearing": sum(each["moving"] and _is_unseen(each) for each in contacts),
        "while it stood": sum(not each["moving"] for each in contacts),
    }


def _is_unseen(contact: dict) -> bool:
    return abs(contact["bearing"]) > 135 or contact["in_the_scene_for"] < 0.5


def large_sites(result: dict) -> str:
    return table(
        [
            {
                "site": name.replace("_", " "),
                "peak MiB": row["mib"],
                "CPU s, start-up and report included": row["cpu"],
                "preparing the search, s": row["searches"]["prepared"],
                "route, m": mean(row["searches"]["metres"]),
                "found in: mean, ms": 1000 * mean(row["searches"]["seconds"]),
                "most": 1000 * max(row["searches"]["seconds"]),
                "ends after SIGTERM, s": row["stop"],
            }
            for name, row in result.items()
        ]
    )


def long_replay(result: list) -> str:
    return table(
        [
            {
                "bag, minutes": row["minutes"],
                "every step the same": row["same"],
                "CPU s": row["seconds"],
                "peak MiB": row["mib"],
            }
            for row in result
        ]
    )


def busy_fleet(*results: dict) -> str:
    return table(
        [
            {
                "robots": result["robots"],
                "minutes": result["minutes"],
                "errands achieved": result["achieved"],
                "given up": len(result["given_up"]),
                "longest standstill, s": result["longest_standstill"],
                "contacts": result["contacts"],
                "CPU ms for a robot's second": result["cpu_ms"],
            }
            for result in results
        ]
    )


def hidden_walkers(result: dict) -> str:
    rows = []
    for screen, robots in result.items():
        for robot, runs in robots.items():
            times = [each["seconds"] for each in runs if each["seconds"] is not None]
            contacts = [contact for each in runs for contact in each["contacts"]]
            rows.append(
                {
                    "from behind a": screen,
                    "robot": {"musher": "as shipped", "unslowed": "with no `corner_speed`"}[robot],
                    "arrived": f"{len(times)} of {len(runs)}",
                    "mean s": mean(times) if times else None,
                    "contacts while it moved": sum(each["moving"] for each in contacts),
                    "while it stood": sum(not each["moving"] for each in contacts),
                }
            )
    return table(rows)
