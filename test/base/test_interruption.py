"""A signal ends a run even in the middle of a long step."""

import subprocess
import sys

import pytest

ENDLESS_STEP = """
import os, signal, time
from musher.base.child_processes import PATIENCE, Interruption

interruption = Interruption()
with interruption.cutting_short({spared!r}):
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep({seconds})
    print("finished")
print(interruption.signal)
"""


@pytest.mark.parametrize(
    ("spared", "seconds", "printed"),
    [("musher.recording", "600", ["15"]), ("__main__", "3 * PATIENCE", ["finished", "15"])],
)
def test_work_is_abandoned_unless_it_is_in_the_spared_package(spared, seconds, printed):
    program = ENDLESS_STEP.format(spared=spared, seconds=seconds)
    assert subprocess.check_output([sys.executable, "-c", program], text=True, timeout=60).split() == printed
