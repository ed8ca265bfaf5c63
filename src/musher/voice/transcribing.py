"""Turns a short recording into words, and says whether to doubt them."""

import io
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from musher.base.files.documents import InputError
from musher.base.optional_packages import require_extra
from musher.voice.whisper_weights import SIZES, whisper_folder

USUAL_SIZE = "base.en"
RATE = 16_000
MAX_SECONDS = 30
MAX_BYTES = 20 * 2**20
MAX_TOKENS = 120
SURE = 0.5  # the least probability of any one word; docs/measurements.md says what it lets through
# Not playlists and the like, which would have the decoder open other files or addresses.
_CONTAINERS = "wav,w64,aiff,caf,flac,mp3,aac,amr,ogg,matroska,webm,mov,mp4,m4a"


@dataclass(frozen=True)
class Transcript:
    """What was heard."""

    text: str
    confidence: float = 1.0  # the probability of its least likely word

    @property
    def is_doubtful(self) -> bool:
        """Then the robot asks before it moves."""
        return self.confidence < SURE


class Transcriber:
    """One Whisper, chosen by MUSHER_WHISPER: a size, or a folder that faster-whisper can load."""

    def __init__(self, tell: Callable[[str], None]) -> None:
        require_extra("voice", "voice input")
        from faster_whisper import WhisperModel

        name = os.environ.get("MUSHER_WHISPER") or USUAL_SIZE
        if name not in SIZES and not Path(name, "model.bin").is_file():
            raise InputError(f"MUSHER_WHISPER is one of {', '.join(SIZES)}, or a folder with model.bin; not '{name}'")
        folder = whisper_folder(name, tell) if name in SIZES else name
        threads = max((os.cpu_count() or 1) // 2, 1)  # the robot keeps the other half
        self._model = WhisperModel(str(folder), device="cpu", compute_type="int8", cpu_threads=threads)

    def transcribe(self, samples: NDArray[np.float32]) -> Transcript:
        """Raises an InputError if nobody spoke: Whisper would make words up for silence."""
        segments, _ = self._model.transcribe(
            samples,
            language="en",
            temperature=0.0,
            vad_filter=True,
            word_timestamps=True,
            without_timestamps=True,
            max_new_tokens=MAX_TOKENS,
        )
        words = [word for segment in segments for word in segment.words]
        if not words:
            raise InputError("no speech was heard")
        return Transcript("".join(word.word for word in words).strip(), float(min(word.probability for word in words)))


def samples_of(recording: bytes) -> NDArray[np.float32]:
    """A sound file in any usual format, as Whisper takes it. Raises an InputError."""
    require_extra("voice", "voice input")
    import av

    resampler = av.AudioResampler("flt", "mono", RATE)
    pieces = [np.empty(0, np.float32)]
    count = 0
    try:
        with av.open(io.BytesIO(recording), "r", options={"format_whitelist": _CONTAINERS}) as container:
            for frame in container.decode(audio=0):
                pieces += [each.to_ndarray().ravel().astype(np.float32) for each in resampler.resample(frame)]
                count += frame.samples
                if count > MAX_SECONDS * frame.sample_rate:
                    raise InputError(f"the sound is longer than the limit of {MAX_SECONDS} s")
    except (av.FFmpegError, IndexError):
        raise InputError("this is no sound file that can be read, such as WAV, FLAC, MP3, Ogg or M4A") from None
    return np.nan_to_num(np.concatenate(pieces))


def transcribe_file(path: Path, tell: Callable[[str], None]) -> Transcript:
    """The file is checked before any model is fetched."""
    try:
        with path.open("rb") as file:
            recording = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"this cannot be read: {error.strerror}", str(path)) from None
    if len(recording) > MAX_BYTES:
        raise InputError(f"this is larger than the limit of {MAX_BYTES // 2**20} MiB", str(path))
    samples = samples_of(recording)
    return Transcriber(tell).transcribe(samples)
