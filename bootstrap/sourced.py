"""A ROS 2 installation that the user has sourced, with Musher's Python libraries added beside it."""

from __future__ import annotations

import os
import shutil
import subprocess
from pathlib import Path

from bootstrap.steps import CHECKOUT, Job, SetupError, fingerprint, home, once, tell

DISTRIBUTIONS = ("jazzy", "kilted")


def usable() -> bool:
    if (distribution := os.environ.get("ROS_DISTRO")) is None:
        return False
    prefixes = os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)
    needs = {
        f"it is not {' or '.join(DISTRIBUTIONS)}": distribution in DISTRIBUTIONS,
        "it lacks colcon": shutil.which("colcon"),
        "it lacks Gazebo": shutil.which("gz"),
        "it lacks ros_gz_bridge": any(Path(prefix, "lib/ros_gz_bridge").is_dir() for prefix in prefixes),
    }
    if lack := next((lack for lack, met in needs.items() if not met), None):
        tell(f"using the portable environment, not the sourced ROS 2 {distribution}: {lack}")
    return lack is None


def prepare() -> tuple[Path, dict[str, str]]:
    """Its Python, and the variables to run it with. It follows the recipe of docs/installing.md."""
    python = shutil.which("python3") or "python3"
    requirements = CHECKOUT / "requirements.txt"
    folder = home() / f"venv-{fingerprint(python, os.environ['ROS_DISTRO'], requirements)}"

    def make(job: Job) -> None:
        job.run("adding an environment to the sourced ROS 2", [python, "-m", "venv", "--system-site-packages", folder])
        # Modules that were compiled against the system's NumPy do not load under its next major version.
        numpy = _printed(Path(python), "import numpy; print(numpy.__version__)")[0]
        same_numpy = f"numpy=={numpy.partition('.')[0]}.*"
        install: list[str | Path] = [folder / "bin/python", "-m", "pip", "install", "-r", requirements, same_numpy]
        job.run("installing the Python libraries", install)

    once(folder, make)
    # `ros2` and the nodes that it starts run under the system's Python, which sees the libraries only in this way.
    searched = [*map(str, folder.glob("lib/python*/site-packages")), os.environ.get("PYTHONPATH", "")]
    return folder / "bin/python", {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, searched))}


def test_tools(python: Path, variables: dict[str, str]) -> list[str]:
    """Asks a Python that has tomllib for pyproject.toml's `test` group."""
    script = (
        "import sys, tomllib; print(*tomllib.load(open(sys.argv[1], 'rb'))['dependency-groups']['test'], sep='\\n')"
    )
    return _printed(python, script, CHECKOUT / "pyproject.toml", variables=variables)


def _printed(python: Path, script: str, *arguments: Path, variables: dict[str, str] | None = None) -> list[str]:
    done = subprocess.run([python, "-c", script, *arguments], capture_output=True, text=True, env=variables)
    if done.returncode:
        raise SetupError(f"{python} failed:\n{done.stderr}")
    return done.stdout.splitlines()
