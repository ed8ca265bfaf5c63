"""Streams the records of one MCAP file, also one that was cut off."""

import re
from collections.abc import Iterator
from pathlib import Path

from mcap.stream_reader import StreamReader

from musher.world.documents import InputError

MAGIC = b"\x89MCAP0\r\n"


def storage_files(folder: Path, pattern: str = "*.mcap") -> list[Path]:
    """In the order of writing, in which bag_10 follows bag_9."""
    return sorted(folder.glob(pattern), key=lambda path: re.sub(r"[0-9]+", lambda n: n[0].zfill(12), path.name))


def is_finished(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - len(MAGIC), len(MAGIC)))
        return file.read() == MAGIC


class McapFile:
    def __init__(self, path: Path) -> None:
        self.path, self.cut_off = path, False

    def records(self) -> Iterator[object]:
        try:
            file = self.path.open("rb")
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}", str(self.path)) from None
        with file:
            if not MAGIC.startswith(file.read(len(MAGIC))):
                raise InputError("this is not a bag: it is no MCAP file", str(self.path))
            file.seek(0)
            try:
                yield from StreamReader(file, validate_crcs=True).records
            except Exception as error:  # mcap and its decompressors have no error type in common
                if is_finished(self.path):
                    raise InputError(f"the bag is corrupt near byte {file.tell()}", str(self.path)) from error
                self.cut_off = True
