import json
import subprocess
import sys
from pathlib import Path

from support.cli import ENVIRONMENT, SOURCE


def test_the_other_tests_here_take_every_branch_of_the_guard(tmp_path):
    coverage, others = (
        [sys.executable, "-P", "-m", "coverage"],
        set(Path(__file__).parent.glob("test_*.py")) - {Path(__file__)},
    )
    tests = ["-m", "pytest", "-q", "-p", "no:cacheprovider", *sorted(others)]
    subprocess.run(
        [*coverage, "run", "--branch", f"--source={SOURCE}/musher/safety", *tests],
        cwd=tmp_path,
        env=ENVIRONMENT,
        check=True,
    )
    subprocess.run([*coverage, "json"], cwd=tmp_path, check=True)
    files = json.loads((tmp_path / "coverage.json").read_text())["files"]
    assert len(files) == len(list(SOURCE.glob("musher/safety/**/*.py")))
    assert {
        name: missed for name, each in files.items() if (missed := each["missing_lines"] + each["missing_branches"])
    } == {}
