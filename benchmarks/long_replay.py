"""Records runs of several lengths, and measures `musher replay` on each. It prints JSON.

./musher python benchmarks/long_replay.py [--minutes 3 60]
"""

import argparse
import json
import tempfile
from pathlib import Path

from analysis_speed import measured, record


def replayed(minutes: int) -> dict:
    with tempfile.TemporaryDirectory(prefix="musher-replay-") as folder:
        usage = measured("-m", "musher", "replay", record(Path(folder), minutes))
    return {"minutes": minutes, "seconds": usage["seconds"], "mib": usage["peak"], "same": usage["status"] == 0}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=int, nargs="+", default=[3, 60])
    print(json.dumps([replayed(minutes) for minutes in parser.parse_args().minutes]))


if __name__ == "__main__":
    main()
