"""Turns the bytes of a user's file into text. Every reader of such a file, the agent engine's too, calls this."""

import logging

_ENCODINGS = ("utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be", "windows-1252")

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # its warning names no file, and our callers' errors do


def decode_text(data: bytes) -> str:
    """Reads UTF-8, Windows-1252, and UTF-16 or UTF-32 with a byte-order mark. Raises UnicodeError for the rest."""
    from bs4.dammit import UnicodeDammit  # here, so that `musher stop` does not wait for it

    # It tries the encodings in a fixed order. A statistical detector could read one name in two ways in two files.
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if text and (decoded.contains_replacement_characters or decoded.original_encoding not in _ENCODINGS):
        raise UnicodeError("is not a text file in UTF-8, UTF-16 or Windows-1252")
    return text
