"""How long the grammar takes over each of the shipped commands: `./musher python benchmarks/grammar_speed.py`."""

import contextlib
import json
import time

import numpy as np
import yaml

from musher.base.files.documents import Documents
from musher.base.messages.dialogue import Mind
from musher.base.messages.world import Place, Point2D, Site
from musher.language import grammar, normalising
from musher.language.meaning import UnclearError
from musher.language.references import DialogueContext


def one_pass():
    """CPU milliseconds a command."""
    times = []
    normalising.normalise.cache_clear()
    for name in ("development", "held_out", "everyday"):
        for scenario in yaml.safe_load(Documents().read(f"musher:/commands/{name}.yaml"))["scenarios"]:
            site = Site(places=[Place(name, **at) for name, at in scenario["site"]["places"].items()])
            for command in scenario["commands"]:
                began = time.process_time()
                with contextlib.suppress(UnclearError):
                    grammar.read(command["say"], DialogueContext(site, Mind(waypoints=[Point2D()] * 9)))
                times.append(1000 * (time.process_time() - began))
    return {"median": np.median(times), "p99": np.percentile(times, 99), "most": max(times)}


def main():
    print(json.dumps({"first, which compiles the patterns": one_pass(), "second": one_pass()}, indent=2))


if __name__ == "__main__":
    main()
