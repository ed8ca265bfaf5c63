"""Simulated seconds for each CPU second, as the embedded simulator plays the shipped scenarios without a bag.

Run it from the checkout: `./musher python benchmarks/embedded_speed.py`. It prints JSON.
"""

import argparse
import json
import os
import time

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import yaml

from musher.base.files.documents import SHIPPED, Documents
from musher.base.settings import Settings
from musher.experiments.episode import play

SCENARIOS = ("forbidden_area", "patrol", "car")


def speed(name: str, seed: int) -> float:
    """Of one run."""
    scenario = yaml.safe_load(Documents().read(f"{SHIPPED}scenarios/{name}.yaml"))
    began = time.process_time()
    duration = play(scenario, Settings(seed=seed)).result["duration"]
    return duration / (time.process_time() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    seeds = range(1, parser.parse_args().runs + 1)
    speed(SCENARIOS[0], 0)  # the first run also pays for the imports
    print(json.dumps({name: [speed(name, seed) for seed in seeds] for name in SCENARIOS}, indent=2))


if __name__ == "__main__":
    main()
