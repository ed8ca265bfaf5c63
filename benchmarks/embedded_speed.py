"""How many times faster than real time the embedded simulator plays the shipped scenarios, without a bag."""

import os
import statistics
import time

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import yaml

from musher.base.files.documents import SHIPPED, Documents
from musher.base.settings import Settings
from musher.experiments.episode import play


def main() -> None:
    for name in ("forbidden_area", "patrol", "car"):
        scenario, speeds = yaml.safe_load(Documents().read(f"{SHIPPED}scenarios/{name}.yaml")), []
        for seed in range(6):
            began = time.perf_counter()
            speeds.append(play(scenario, Settings(seed=seed)).result["duration"] / (time.perf_counter() - began))
        warm = speeds[1:]  # the first run also pays for the imports
        print(
            f"{name}: least {min(warm):.1f}, median {statistics.median(warm):.1f}, most {max(warm):.1f} times real time"
        )


if __name__ == "__main__":
    main()
