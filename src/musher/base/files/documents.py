"""Reads the files that users write, and remembers them so that a bag can hold all that a node was built from."""

import base64
import hashlib
import os.path
import stat
import unicodedata
import zlib
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from musher.base.shipped_files import share
from musher.text_decoding import decode_text

MAX_BYTES = 4 * 2**20
MAX_IMAGE_BYTES = 128 * 2**20
WORTH_KEEPING = 20_000  # characters that a result was made from
MAX_KEPT = 4
SHIPPED = "musher:/"  # names a shipped file in a way that holds on every machine
MAX_ERRORS = 50
_SUFFIXES = {"agents": ".asl", "worlds": ".sdf"}
T = TypeVar("T")
_Question = tuple[Callable[["Documents", str], object], str]
# A process that hosts many nodes reads its site for each of them.
_packed_images: dict[bytes, str] = {}
_results: dict[Hashable, tuple[dict[_Question, object], object]] = {}


class InputError(Exception):
    """Something that the user gave cannot be used. The text names the file, the line and the cause."""

    def __init__(self, cause: str, file: str = "", line: int = 0, column: int = 0, excerpt: str = "") -> None:
        path = on_disk(file) if file else ""
        where = ":".join(str(part) for part in (path, line, column) if part)
        pointer = ""
        if excerpt and column and len(excerpt) < 200:
            pointer = f"\n    {excerpt}\n    {' ' * (column - 1)}^"
        super().__init__(f"{where}: {cause}{pointer}" if where else cause)
        self.cause = cause


def raise_all(errors: Sequence[InputError]) -> None:
    """Raises one error that names them all, if there are any."""
    if errors:
        raise as_one(errors)


def as_one(errors: Sequence[InputError]) -> InputError:
    """One error that names each of these once, up to MAX_ERRORS of them."""
    lines = list(dict.fromkeys(map(str, errors)))
    if len(lines) == 1:
        return errors[0]
    if len(lines) > MAX_ERRORS:
        lines[MAX_ERRORS:] = [f"and {len(lines) - MAX_ERRORS} more"]
    return InputError("\n".join(lines))


class Documents:
    """Texts by name: from the disk, or from a recording when one is given."""

    def __init__(self, recorded: Mapping[str, str] | None = None) -> None:
        self._recorded = recorded
        self.read_so_far: dict[str, str] = {}
        self._answers: dict[_Question, object] = {}

    @property
    def are_recorded(self) -> bool:
        """A recording tells what did run, so it is not held to the checks that decide what may start."""
        return self._recorded is not None

    def read(self, name: str) -> str:
        """The text, with plain line ends and spaces, and with accents composed."""
        if self._recorded is None:
            text = _read_text(name)
        elif name in self._recorded:
            text = self._recorded[name]
        else:
            raise InputError("the recording does not hold this file", name)
        self.read_so_far[name] = self._answers[Documents.read, name] = text
        return text

    def read_image(self, name: str) -> str:
        """Compressed and in Base64, since a recording holds only text. `image_bytes` undoes that."""
        if self._recorded is not None:
            return self.read(name)
        data = _read_bytes(name, MAX_IMAGE_BYTES)
        digest = hashlib.sha256(data).digest()
        if digest not in _packed_images:
            _keep(_packed_images, digest, base64.b64encode(zlib.compress(data)).decode())
        self.read_so_far[name] = self._answers[Documents.read_image, name] = text = _packed_images[digest]
        return text

    def kept(self, key: Hashable, load: Callable[["Documents"], T]) -> T:
        """What `load` makes of these documents. It is not called again for large files that have not changed."""
        if self._recorded is not None:
            return load(self)
        if key in _results:
            answers, result = _results[key]
            with suppress(InputError):
                if all(ask(self, name) == answer for (ask, name), answer in answers.items()):
                    return cast(T, result)
        fresh = Documents()
        try:
            loaded = load(fresh)
        finally:
            self.read_so_far |= fresh.read_so_far
            self._answers |= fresh._answers
        has_image = any(ask is Documents.read_image for ask, _ in fresh._answers)
        if has_image or sum(map(len, fresh.read_so_far.values())) > WORTH_KEEPING:
            _keep(_results, key, (fresh._answers, loaded))
        return loaded

    def exists(self, name: str) -> bool:
        """Whether the recording holds the file or, without a recording, the disk does."""
        if self._recorded is not None:
            return name in self._recorded
        self._answers[Documents.exists, name] = exists = os.path.lexists(on_disk(name))
        return exists

    def locate(self, reference: str, kind: str, beside: str = "") -> str:
        """Resolves a shipped name, or a path relative to the file `beside` (or to the working folder)."""
        if beside:
            folder = beside.rpartition("/")[0] + "/"
        else:
            folder = f"{Path.cwd()}/"
        suffix = _SUFFIXES.get(kind, ".yaml")
        shipped = f"{SHIPPED}{kind}/{reference.removesuffix(suffix)}{suffix}"
        if reference.startswith(SHIPPED):
            candidates = [reference]
        else:
            spellings = dict.fromkeys((reference, reference.replace("\\", "/"), os.path.expanduser(reference)))  # noqa: PTH111
            paths = [os.path.normpath(each if each.startswith("/") else folder + each) for each in spellings]
            looks_like_a_path = "." in reference or "/" in reference
            if looks_like_a_path:
                candidates = [*paths, shipped]
            else:
                candidates = [shipped, *paths]
        for candidate in candidates:
            if self.exists(candidate):
                return candidate
        names = sorted(path.stem for path in on_disk(f"{SHIPPED}{kind}").glob(f"*{suffix}"))
        if names:
            offer = f"; the shipped {kind} are {', '.join(names)}"
        else:
            offer = ""
        tried = next((each for each in candidates if each != shipped), shipped)
        raise InputError(f"there is no file {on_disk(tried)}{offer}")


def image_bytes(text: str) -> bytes:
    """The file that `read_image` gave this text for."""
    return zlib.decompress(base64.b64decode(text))


def _keep(kept: dict[Any, T], key: Hashable, value: T) -> None:
    if len(kept) >= MAX_KEPT:
        kept.clear()
    kept[key] = value


def on_disk(name: str) -> Path:
    """The path of a file, given its path or its shipped name."""
    if not name.startswith(SHIPPED):
        return Path(name)
    inside = name.removeprefix(SHIPPED)
    if inside.startswith("worlds"):
        return share() / inside
    return share() / "config" / inside


def suggestion(word: str, known: Iterable[str]) -> str:
    """Offers a name only for a misspelling of it. One that is merely alike may mean the opposite, as min and max do."""
    names = list(known)
    meant = [name for name in names if _is_misspelling(_letters(word), _letters(name))]
    if len(meant) == 1:
        return f"did you mean '{meant[0]}'?"
    return f"expected one of {', '.join(names)}"


def _letters(word: str) -> str:
    return "".join(filter(str.isalnum, word.casefold()))


def _is_misspelling(word: str, name: str) -> bool:
    """Whether it is the name cut a little short, or with one letter added, dropped, changed or swapped."""
    if name.startswith(word) and len(word) >= 0.7 * len(name):
        return True
    if len(name) < 4:
        return False
    agreeing = len(os.path.commonprefix([word, name]))  # noqa: RUF071 - they are no paths
    typed = word[agreeing:]
    right = name[agreeing:]
    swapped = typed[:2][::-1] + typed[2:]
    return right in (typed[1:], swapped) or right[1:] in (typed, typed[1:])


def _read_bytes(name: str, limit: int) -> bytes:
    try:
        if not stat.S_ISREG(on_disk(name).stat().st_mode):
            raise InputError("this is not a file", name)
        with on_disk(name).open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", name) from None
    if len(data) > limit:
        raise InputError(f"is larger than the limit of {limit // 2**20} MiB", name)
    return data


def _read_text(name: str) -> str:
    try:
        text = decode_text(_read_bytes(name, MAX_BYTES))
    except UnicodeError as error:
        raise InputError(str(error), name, 1) from None
    if "\0" in text:
        raise InputError("is not a text file", name, text.count("\n", 0, text.index("\0")) + 1)
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\N{NO-BREAK SPACE}", " ")
    return unicodedata.normalize("NFC", text.lstrip("\N{BYTE ORDER MARK}"))
