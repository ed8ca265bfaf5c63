"""Shows JSON data as plain tables."""

from typing import Any

MAX_LISTED = 12


def render(data: Any, title: str = "") -> str:
    """Records of one shape become a table, with nested keys joined by dots. Anything else becomes lines."""
    if isinstance(data, dict) and data and all(isinstance(value, dict) for value in data.values()):
        shapes = {tuple(_flat(value)) for value in data.values()}
        if len(shapes) == 1:
            data = [{"": key} | value for key, value in data.items()]
    if isinstance(data, list) and data and all(isinstance(row, dict) for row in data):
        return f"{title}\n{_table([_flat(row) for row in data])}".lstrip("\n")
    if not isinstance(data, dict):
        return f"{title}: {_cell(data)}"
    return "\n".join(render(value, f"{title}.{key}".lstrip(".")) for key, value in data.items())


def _table(rows: list[dict[str, str]]) -> str:
    keys = list(dict.fromkeys(key for row in rows for key in row))
    lines = [keys, *([row.get(key, "") for key in keys] for row in rows)]
    if len(keys) > 2 * len(rows) + 2:  # wide records read better as columns
        lines = [list(column) for column in zip(*lines, strict=True)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip() for line in lines
    )


def _flat(record: dict[str, Any], prefix: str = "") -> dict[str, str]:
    cells: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            cells |= _flat(value, f"{prefix}{key}.")
        elif not _is_raw_samples(value):
            cells[f"{prefix}{key}"] = _cell(value)
    return cells


def _is_raw_samples(value: Any) -> bool:
    """Those are left to --json."""
    return isinstance(value, list) and len(value) > MAX_LISTED and all(isinstance(each, float) for each in value)


def _cell(value: Any) -> str:
    if isinstance(value, list):
        text = ", ".join(map(_cell, value[:MAX_LISTED]))
        if len(value) > MAX_LISTED:
            text += ", ..."
        return text or "-"
    if value is None:
        return "-"
    if isinstance(value, float):
        return f"{value:.3g}"
    return str(value)
