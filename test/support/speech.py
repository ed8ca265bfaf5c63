"""Sound files, spoken by Piper."""

import importlib.util
from functools import cache

import pytest

from musher.voice.speaking import Speaker

needs_voice = pytest.mark.skipif(
    not all(map(importlib.util.find_spec, ("faster_whisper", "piper"))), reason="the extras for voice are not installed"
)


@cache
def spoken(text):
    return Speaker().wav_of(text)


def sound_file(folder, text):
    path = folder / "said.wav"
    path.write_bytes(spoken(text))
    return path
