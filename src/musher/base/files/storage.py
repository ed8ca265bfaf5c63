"""Writes files so that a power cut leaves the old text or the new, and never a part."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from musher.base.files.documents import MAX_BYTES, on_disk


@contextmanager
def whole_or_not_at_all(path: Path) -> Iterator[Path]:
    """Gives a file to write, with the same suffix, which takes the place of `path` only if all of it was written."""
    if path.exists() and not path.is_file():  # such as /dev/stdout, which must not be replaced
        yield path
        return
    path = path.resolve()
    unfinished = path.with_name(f".{path.stem}.part{path.suffix}")
    try:
        yield unfinished
        _sync(unfinished)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
    _sync(path.parent)


def write_whole(path: Path, text: str) -> None:
    """Writes all of a text of any length, or leaves the file as it was."""
    with whole_or_not_at_all(path) as unfinished:
        unfinished.write_bytes(text.encode())


def write_atomically(path: Path, text: str) -> None:
    """`write_whole`, for a file that Musher must be able to read again."""
    if len(text.encode()) > MAX_BYTES:
        raise OSError(0, f"it would pass the limit of {MAX_BYTES // 2**20} MiB")
    write_whole(path, text)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def additions_beside(site: str, namespace: str, ending: str = "added.yaml") -> str:
    """Beside the site file, so that the two are copied together; named by robot, so that two can share a site."""
    path = on_disk(site)
    return str(path.with_name(".".join([path.stem, *filter(None, namespace.split("/")), ending])))


def store(path: str, text: str) -> str:
    """Returns what went wrong, if anything did."""
    try:
        write_atomically(Path(path), text)
    except OSError as error:
        return f"{path} cannot be written: {error.strerror}"
    return ""
