"""The pages' own files."""

from importlib.resources import files

_FOLDER = files("musher.console").joinpath("static")


def static(name: str) -> str:
    """The text of one."""
    return _FOLDER.joinpath(name).read_text("utf-8")


def served_files() -> list[str]:
    """The scripts and the styles."""
    return [each.name for each in _FOLDER.iterdir() if each.name.endswith((".js", ".css"))]
