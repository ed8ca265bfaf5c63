"""Has Piper speak the commands that people gave, adds noise, and counts what comes of Whisper's transcripts.

`./musher python benchmarks/voice.py FOLDER`, with the folder of people.py. It prints JSON.
"""

import argparse
import json
import sys
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path

import numpy as np
from people import half_of
from scipy.signal import lfilter

from musher.base.files.documents import Documents, InputError
from musher.base.messages.dialogue import Mind
from musher.base.messages.world import Point2D
from musher.language import grammar
from musher.language.meaning import Errand, UnclearError
from musher.language.references import DialogueContext
from musher.site.site_file import load_site
from musher.voice.speaking import Speaker
from musher.voice.transcribing import RATE, Transcriber, Transcript, samples_of

VOICES = ("en_US-ljspeech-medium", "en_US-john-medium")
NOISES = {"quiet room": 30, "loud hum": 3}  # the speech's power over the noise's, in dB


def goals_of(text, context):
    with suppress(UnclearError):
        meaning = grammar.read(text, context)
        if isinstance(meaning, Errand):
            return list(meaning.goals)
    return []


def with_noise(speech, decibels, chance):
    """The noise is mostly low, as a motor's is. The speech has half a second of it on each side."""
    padded = np.pad(speech, RATE // 2)
    noise = lfilter([1], [1, -0.9], chance.normal(size=len(padded)))
    return (padded + noise * speech.std() / noise.std() / 10 ** (decibels / 20)).astype(np.float32)


def verdict_on(heard, meant, context):
    goals = goals_of(heard.text, context)
    if not goals:
        return "unread"
    verdict = "right" if goals == meant else "wrong"
    return f"doubted_{verdict}" if heard.is_doubtful else verdict


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--half", choices=("tuning", "test"), default="test")
    parser.add_argument("--first", type=int, help="only so many commands")
    options = parser.parse_args()
    context = DialogueContext(load_site(str(options.folder / "site.yaml"), Documents()), Mind(), Point2D())
    rows = map(json.loads, (options.folder / "dev.jsonl").read_text().splitlines())
    texts = [row["text"] for row in rows if half_of(row["speaker"]) == options.half and row["expect"] != "no_motion"]
    speakers = [Speaker(voice) for voice in VOICES]
    whisper = Transcriber(lambda line: print(line, file=sys.stderr))
    chance = np.random.default_rng(0)
    totals = defaultdict(Counter)
    for index, text in enumerate([each for each in texts if goals_of(each, context)][: options.first]):
        speech = samples_of(speakers[index % len(speakers)].wav_of(text))
        for name, decibels in NOISES.items():
            try:
                heard = whisper.transcribe(with_noise(speech, decibels, chance))
            except InputError:
                heard = Transcript("")
            verdict = verdict_on(heard, goals_of(text, context), context)
            totals[name].update(["commands", verdict])
            print(f"{verdict} {heard.confidence:.2f} {name}: {text!r} as {heard.text!r}", file=sys.stderr, flush=True)
    print(json.dumps({"sounds": totals}, indent=2))


if __name__ == "__main__":
    main()
