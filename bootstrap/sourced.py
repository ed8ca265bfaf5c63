"""A ROS 2 installation that the user has sourced, with Musher's Python libraries added beside it."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from bootstrap.steps import CHECKOUT, PIP_INSTALL, Job, SetupError, fingerprint, home, once, tell

DISTRIBUTIONS = ("jazzy", "kilted")


def usable() -> bool:
    """Whether a ROS 2 is sourced that has all that Musher needs. If one lacks something, this says what."""
    distribution = os.environ.get("ROS_DISTRO")
    if distribution is None:
        return False
    prefixes = os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)
    needs = {
        f"it is not {' or '.join(DISTRIBUTIONS)}": distribution in DISTRIBUTIONS,
        "it lacks colcon": shutil.which("colcon"),
        "it lacks Gazebo": shutil.which("gz"),
        "it lacks ros_gz_bridge": any(Path(prefix, "lib/ros_gz_bridge").is_dir() for prefix in prefixes),
    }
    for lack, met in needs.items():
        if not met:
            tell(f"using the portable environment, not the sourced ROS 2 {distribution}: {lack}")
            return False
    return True


def prepare() -> tuple[Path, dict[str, str]]:
    """Its Python, and the variables to run it with. It follows the manual, and adds every extra."""
    python = shutil.which("python3") or "python3"
    requirements = CHECKOUT / "requirements.txt"
    project = CHECKOUT / "pyproject.toml"
    folder = home() / f"venv-{fingerprint(python, os.environ['ROS_DISTRO'], requirements, project)}"

    def make(job: Job) -> None:
        job.run("adding an environment to the sourced ROS 2", [python, "-m", "venv", "--system-site-packages", folder])
        # Modules that were compiled against the system's NumPy do not load under its next major version.
        numpy = _printed(Path(python), "import numpy; print(numpy.__version__)").strip()
        same_numpy = f"numpy=={numpy.partition('.')[0]}.*"
        install: list[str | Path] = [folder / "bin/python", *PIP_INSTALL, "-r", requirements, same_numpy]
        for libraries in read_pyproject(Path(python))["project"]["optional-dependencies"].values():
            install += libraries
        job.run("installing the Python libraries", install)

    once(folder, make)
    # `ros2` and the nodes that it starts run under the system's Python, which sees the libraries only in this way.
    searched = [*map(str, folder.glob("lib/python*/site-packages")), os.environ.get("PYTHONPATH", "")]
    return folder / "bin/python", {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, searched))}


def read_pyproject(python: Path, variables: dict[str, str] | None = None) -> Any:
    """pyproject.toml as a dictionary. The Python that runs ./musher may lack tomllib, so another one reads it."""
    script = "import json, sys, tomllib; print(json.dumps(tomllib.load(open(sys.argv[1], 'rb'))))"
    return json.loads(_printed(python, script, CHECKOUT / "pyproject.toml", variables=variables))


def _printed(python: Path, script: str, *arguments: Path, variables: dict[str, str] | None = None) -> str:
    done = subprocess.run([python, "-c", script, *arguments], capture_output=True, text=True, env=variables)
    if done.returncode:
        raise SetupError(f"{python} failed:\n{done.stderr}")
    return done.stdout
