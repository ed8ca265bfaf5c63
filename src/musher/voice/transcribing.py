"""Turns a short recording into words, and says whether to doubt them."""

import io
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from musher.base.files.documents import InputError
from musher.base.optional_packages import require_extra
from musher.language.normalising import normalise
from musher.voice.whisper_weights import SIZES, whisper_folder

USUAL_SIZE = "base.en"
RATE = 16_000
MAX_SECONDS = 30
MAX_BYTES = 20 * 2**20
MAX_TOKENS = 200
GUESSES = 8
SURE = 0.8  # docs/measurements.md says what this lets through
LEAST_LOG_PROBABILITY = -0.8  # of a token, on average
# Words that everyday speech has seldom. Each opposite is there too, so that it favours no command.
VOCABULARY = "Pivot rotate turn proceed face left right forward back north south east west through degrees feet metres."
# Whisper writes one for any pause, where the grammar would begin a new step. Those of "3, 4" and "no, 2 m" stay.
_PAUSE_COMMA = re.compile(r"(?i)(?<![0-9])(?<!\bno)(?<!\bstop),(?! (?:no|stop)\b)")
# Not playlists and the like, which would have the decoder open other files or addresses.
_CONTAINERS = "wav,w64,aiff,caf,flac,mp3,aac,amr,ogg,matroska,webm,mov,mp4,m4a"


@dataclass(frozen=True)
class Transcript:
    """What was heard."""

    text: str
    confidence: float = 1.0  # the share, by probability, of Whisper's guesses that have the same words

    @property
    def is_doubtful(self) -> bool:
        """Then the robot asks before it moves."""
        return self.confidence < SURE


@dataclass(frozen=True)
class _Guess:
    text: str
    tokens: int
    log_probability: float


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
        from faster_whisper.vad import get_speech_timestamps

        guesses = self._guesses(samples) if get_speech_timestamps(samples) else []
        if not guesses or not normalise(guesses[0].text):
            raise InputError("no speech was heard")
        best = guesses[0]
        if best.log_probability < LEAST_LOG_PROBABILITY * best.tokens:
            return Transcript(best.text, 0.0)
        weights = np.exp([each.log_probability - best.log_probability for each in guesses])
        agrees = [normalise(each.text) == normalise(best.text) for each in guesses]
        return Transcript(best.text, float(weights[agrees].sum() / weights.sum()))

    def _guesses(self, samples: NDArray[np.float32]) -> list[_Guess]:
        """The likeliest first. `WhisperModel.transcribe` would give only that one."""
        from faster_whisper.audio import pad_or_trim
        from faster_whisper.tokenizer import Tokenizer

        model = self._model
        tokenizer = Tokenizer(model.hf_tokenizer, model.model.is_multilingual, "transcribe", "en")
        prompt = model.get_prompt(tokenizer, tokenizer.encode(f" {VOCABULARY}"), without_timestamps=True)
        (result,) = model.model.generate(
            model.encode(pad_or_trim(model.feature_extractor(samples))),
            [prompt],
            beam_size=GUESSES,
            num_hypotheses=GUESSES,
            length_penalty=0,
            max_length=len(prompt) + MAX_TOKENS,
            return_scores=True,
        )
        return [
            _Guess(_PAUSE_COMMA.sub("", tokenizer.decode(tokens)).strip(), len(tokens) + 1, score)
            for tokens, score in zip(result.sequences_ids, result.scores, strict=True)
        ]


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
