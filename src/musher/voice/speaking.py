"""Turns a reply into speech. Piper is under the GPL, so it is only ever run as a program of its own."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from musher.base.downloads import fetched
from musher.base.files.documents import InputError
from musher.base.optional_packages import require_extra

USUAL_VOICE = "en_US-ljspeech-medium"
MAX_TEXT = 600
DEADLINE = 60.0


class Speaker:
    """One voice: the name of one of Piper's, or an .onnx file. By default it is that of MUSHER_VOICE."""

    def __init__(self, voice: str = "") -> None:
        require_extra("spoken-replies", "a spoken reply")
        voice = voice or os.environ.get("MUSHER_VOICE") or USUAL_VOICE
        named = re.fullmatch(r"(([a-z]+)_[A-Z]+)-(\w+)-(\w+)", voice)
        if named:
            file = f"{named[2]}/{named[1]}/{named[3]}/{named[4]}/{voice}.onnx"
            self._model = fetched("rhasspy/piper-voices", [file, f"{file}.json"])[0]
        elif Path(voice).is_file():
            self._model = Path(voice)
        else:
            raise InputError(f"MUSHER_VOICE is a voice such as {USUAL_VOICE}, or its .onnx file; not '{voice[:80]}'")

    def wav_of(self, text: str) -> bytes:
        """Of a long text, only the beginning is spoken."""
        words = re.sub(r"(?<![\w.])-(?=[0-9])", "minus ", " ".join(text[:MAX_TEXT].split()))
        with tempfile.TemporaryDirectory() as folder:
            sound = Path(folder, "reply.wav")
            command = [sys.executable, "-P", "-m", "piper", "--model", str(self._model), "--output-file", str(sound)]
            command += ["--noise-scale", "0", "--noise-w-scale", "0"]  # the same words always sound the same
            try:
                subprocess.run(command, input=words, text=True, capture_output=True, timeout=DEADLINE, check=True)
            except subprocess.SubprocessError as error:
                raise ConnectionError(f"Piper could not speak with {self._model.name}") from error
            return sound.read_bytes()
