"""A ROS 2 installation that the user has sourced, with Musher's Python libraries added beside it."""

from __future__ import annotations

import os
import shutil
import subprocess
from pathlib import Path

from bootstrap.steps import CHECKOUT, Job, fingerprint, home, once, tell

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
    python = shutil.which("python3") or "python3"
    folder = home() / f"venv-{fingerprint(python, os.environ['ROS_DISTRO'], CHECKOUT / 'pyproject.toml')}"

    def make(job: Job) -> None:
        job.run("adding an environment to the sourced ROS 2", [python, "-m", "venv", "--system-site-packages", folder])
        job.run(
            "installing the Python libraries",
            [folder / "bin/python", "-m", "pip", "install", *requirements(Path(python), "project")],
        )

    once(folder, make)
    return folder / "bin/python", dict(os.environ)


def requirements(python: Path, kind: str, variables: dict[str, str] | None = None) -> list[str]:
    """Asks a Python that has tomllib for pyproject.toml's dependencies: `project` or `test`."""
    pick = "t['project']['dependencies']" if kind == "project" else "t['dependency-groups']['test']"
    script = f"import sys, tomllib; t = tomllib.load(sys.stdin.buffer); print(*{pick}, sep='\\n')"
    text = (CHECKOUT / "pyproject.toml").read_bytes()
    return (
        subprocess.run([python, "-c", script], input=text, stdout=subprocess.PIPE, env=variables, check=True)
        .stdout.decode()
        .splitlines()
    )
