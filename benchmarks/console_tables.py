"""The tables of docs/measurements.md on the console."""

from tables import table


def stop(rows: list[dict]) -> str:
    return table(
        [
            {key: row[key] for key in ("robots", "pages", "presses")}
            | {"median, ms": row["p50"], "p99": row["p99"], "most": row["max"]}
            for row in rows
        ]
    )


def long_bag(rows: list[dict]) -> str:
    return table(
        [
            {"minutes": row["minutes"], "on screen, s": row["on_screen"], "read whole, s": row["read_whole"]}
            for row in rows
        ]
    )
