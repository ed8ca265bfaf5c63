"""A real Whisper, on sound that Piper speaks; and what the robot does with a doubtful transcript."""

import io
import wave

import numpy as np
import pytest

from musher.base.files.documents import InputError
from musher.base.messages import topics
from musher.base.messages.dialogue import Utterance
from musher.language.normalising import normalise
from musher.voice.transcribing import MAX_SECONDS, RATE, Transcriber, samples_of
from support.runs import play
from support.speech import needs_voice, spoken


@pytest.fixture(scope="module")
def whisper():
    return Transcriber(print)


def wav(seconds):
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((2, 2, 8000, 0, "NONE", ""))
        writer.writeframes(bytes(4 * 8000 * seconds))
    return file.getvalue()


@needs_voice
def test_clear_speech_is_heard_and_mangled_speech_is_doubted(whisper):
    samples = samples_of(spoken("Turn left ninety degrees."))
    heard = whisper.transcribe(samples)
    assert (normalise(heard.text), heard.is_doubtful) == ("turn left 90 degrees", False)
    assert whisper.transcribe(samples[::-1].copy()).is_doubtful


@needs_voice
def test_no_words_are_made_up_for_silence_or_noise(whisper):
    for samples in (samples_of(wav(2)), np.random.default_rng(0).normal(0, 0.1, 2 * RATE).astype(np.float32)):
        with pytest.raises(InputError, match="no speech"):
            whisper.transcribe(samples)


@needs_voice
def test_only_a_short_sound_is_read(tmp_path):
    (tmp_path / "other.wav").write_bytes(wav(1))
    playlist = f"ffconcat version 1.0\nfile {tmp_path}/other.wav\n".encode()
    for recording, cause in ((wav(MAX_SECONDS + 1), "longer than"), (b"", "no sound"), (playlist, "no sound")):
        with pytest.raises(InputError, match=cause):
            samples_of(recording)


def hearing(folder, *said):
    """Each is a time, the words, and whether they are doubtful. Returns the replies and the last pose."""
    mail = {time: (topics.UTTERANCES, Utterance(time, str(time), text, doubtful=doubt)) for time, text, doubt in said}
    played = play(folder, {"site": {}, "script": [{"say": "where are you?", "at": 8}]}, mail)
    return played.commands[1:], played.commands[0]["pose"]


def test_a_doubtful_command_waits_for_a_clear_yes(tmp_path):
    commands, pose = hearing(tmp_path, (1, "forward 1 m", True), (2, "yes", True), (3, "yes", False))
    assert 'Did you say "forward 1 m"?' in commands[0]["reply"]
    assert [each["outcome"] for each in commands] == ["unclear", "unclear", "achieved"]
    assert (commands[1]["pose"]["x"], pose["x"]) == (0, pytest.approx(1, abs=0.1))


@pytest.mark.parametrize("first", ["move forward", "pause"])
@pytest.mark.parametrize("doubted", ["two metres", "carry on", "go to 2, 0", "shimmy along"])
def test_nothing_doubtful_moves_the_robot(tmp_path, first, doubted):
    _, pose = hearing(
        tmp_path, (0.5, "go to 9, 0", False), (0.55, "pause", False), (1, first, False), (2, doubted, True)
    )
    assert pose["x"] < 0.05


def test_a_doubtful_stop_stops(tmp_path):
    commands, pose = hearing(tmp_path, (1, "go to 9, 0", False), (2, "stop", True))
    assert ([each["outcome"] for each in commands], pose["x"] < 1.5) == (["cancelled", "achieved"], True)
