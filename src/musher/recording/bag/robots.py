"""Finds the robots in a recording: one, the several of a fleet's folder, or the several of one bag."""

from pathlib import Path

from musher.recording.bag.reader import BagReader, namespaces_in
from musher.recording.bag.storage import Storage, robot_folders


def readers_of(path: Path, namespace: str | None) -> dict[str, BagReader]:
    """By the robots' names. One on its own, or one that `namespace` picks, has no name."""
    if namespace is not None:
        return {"": BagReader(path, namespace)}
    folders = robot_folders(path)
    if folders:
        return {name: BagReader(folder) for name, folder in folders.items()}
    namespaces = sorted(namespaces_in(Storage(path)))
    if len(namespaces) > 1:
        return {each.strip("/") or "/": BagReader(path, each) for each in namespaces}
    return {"": BagReader(path)}
