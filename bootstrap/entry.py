"""Prepares an environment, builds the package with colcon, and hands over to the command line or the tests."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bootstrap import portable, sourced
from bootstrap.steps import CHECKOUT, PIP_INSTALL, Job, SetupError, fingerprint, home, once, tell

TEST_PROGRAMS = {"chromium": ("chromium", "chromium-browser", "google-chrome"), "iproute2": ("ip",)}
QUICK = (
    *(f"test/{folder}" for folder in ("base", "bdi", "safety", "sensing", "site")),
    *(
        f"--ignore=test/{slow}"
        for slow in ("bdi/test_properties.py", "safety/in_simulation", "safety/test_coverage.py")
    ),
)
ON_EVERY_CORE = ("--numprocesses=auto", "--maxprocesses=8", "--dist=loadfile")  # a file's tests share their fixtures
MAX_BUILD_JOBS = 8
PACKAGE_FILES = ("package.xml", "CMakeLists.txt", "requirements.txt")
PACKAGE_FOLDERS = ("interfaces", "launch", "config", "worlds", "scripts", "src")


def main(arguments: list[str]) -> int:
    """Acts as `./musher ARGUMENTS`. It returns an exit status, unless another program has taken over the process."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if arguments[:1] == ["test"]:
            return _test(arguments[1:])
        python, variables = _prepare()
        variables = _with_package(python, variables)
        if arguments[:2] == ["model", "serve"]:
            variables = portable.with_ollama(variables)
        program = arguments[1:] if arguments[:1] == ["python"] else ["-P", "-m", "musher", *arguments]
        os.execve(python, [str(python), *program], variables)
    except (SetupError, OSError) as error:
        tell(str(error))
        return 1


def _prepare() -> tuple[Path, dict[str, str]]:
    return sourced.prepare() if sourced.usable() else portable.prepare()


def _prepare_for_tests(meanwhile: Callable[[Path, dict[str, str]], object]) -> tuple[Path, dict[str, str]]:
    """Each installer keeps one core busy at most, so they run side by side. `meanwhile` runs during the build."""
    with ThreadPoolExecutor() as background:
        programs = background.submit(_add_programs)
        python, variables = _prepare()
        with_ollama = background.submit(portable.with_ollama, variables)
        with_package = background.submit(_with_package, python, variables)
        _add_test_tools(python, variables)
        meanwhile(python, variables)
        variables = with_package.result()
        programs.result()
        # Containers often set it, and each of the tests' hundreds of processes would then compile Musher anew.
        variables.pop("PYTHONDONTWRITEBYTECODE", None)
        return python, variables | {"PATH": with_ollama.result()["PATH"]}


def _with_package(python: Path, variables: dict[str, str]) -> dict[str, str]:
    """Python runs from the checkout, so only a change to the interfaces or the build needs a new build."""
    described = [CHECKOUT / "package.xml", CHECKOUT / "CMakeLists.txt", *sorted(CHECKOUT.glob("interfaces/*/*"))]
    workspace = home() / f"build-{fingerprint(str(python), *described)}"

    def make(job: Job) -> None:
        # A copy, since the interface generators cannot work under a path with spaces.
        source = workspace / "src"
        source.mkdir(parents=True)
        for name in PACKAGE_FILES:
            shutil.copy(CHECKOUT / name, source / name)
        for name in PACKAGE_FOLDERS:
            shutil.copytree(CHECKOUT / name, source / name)
        folders = ["--base-paths", source, "--build-base", workspace / "build", "--install-base", workspace / "install"]
        colcon = [shutil.which("colcon", path=variables["PATH"]) or "colcon", "--log-base", workspace / "log", "build"]
        options = ["--merge-install", "--cmake-args", "-DBUILD_TESTING=OFF"]
        if (python.parents[1] / "conda-meta").is_dir():  # the pinned generators are known to allow it
            options.append("-DMUSHER_UNITY_BUILD=ON")
        # By itself colcon runs one job at a time while the machine is under load, as it is after an installation.
        jobs = {"MAKEFLAGS": f"-j{min(os.cpu_count() or 1, MAX_BUILD_JOBS)}"}
        job.run("building musher_ros with colcon", [*colcon, *folders, *options], jobs | variables)  # type: ignore[list-item]

    once(workspace, make)
    install = workspace / "install"
    added = {
        "PYTHONPATH": [CHECKOUT / "src", *install.glob("lib/python*/site-packages")],
        "LD_LIBRARY_PATH": [install / "lib"],
        "AMENT_PREFIX_PATH": [install],
    }
    extended = dict(variables)
    for key, paths in added.items():
        searched = [str(path) for path in paths]
        if variables.get(key):
            searched.append(variables[key])
        extended[key] = os.pathsep.join(searched)
    return extended


def _add_programs() -> None:
    """Only root on Debian can be given them; elsewhere their tests skip, and say why."""
    lacking = [package for package, names in TEST_PROGRAMS.items() if not any(map(shutil.which, names))]
    if lacking and os.geteuid() == 0 and shutil.which("apt-get"):
        tell(f"installing {' and '.join(lacking)}, for the tests ...")
        for command in (["update"], ["install", "--yes", "--no-install-recommends", *lacking]):
            subprocess.call(
                ["apt-get", "-qq", *command],
                stdout=subprocess.DEVNULL,
                env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"},
            )


def _add_test_tools(python: Path, variables: dict[str, str]) -> None:
    tools = sourced.read_pyproject(python, variables)["dependency-groups"]["test"]
    stamp = python.parents[1] / f"tools-{fingerprint(*tools)}"

    def make(job: Job) -> None:
        job.run("installing the test tools", [python, *PIP_INSTALL, *tools], variables)
        stamp.mkdir()

    once(stamp, make)


def _test(arguments: list[str]) -> int:
    """Every check, and all tests but the long ones. With arguments, only pytest runs, and it gets them."""
    failed: list[str] = []

    def lint(python: Path, variables: dict[str, str]) -> None:
        if not arguments:
            failed.extend(_lint(python, variables))

    python, variables = _prepare_for_tests(lint)
    if arguments[:1] == ["--quick"]:
        return subprocess.call([python, "-P", "-m", "pytest", *QUICK, *arguments[1:]], env=variables, cwd=CHECKOUT)
    if arguments:
        return subprocess.call([python, "-P", "-m", "pytest", *arguments], env=variables)
    failed += _test_side_by_side(python, variables)
    if failed:
        tell(f"failed: {', '.join(failed)}")
    return 1 if failed else 0


def _lint(python: Path, variables: dict[str, str]) -> list[str]:
    """Returns the checks that failed. They need no build."""
    checks: dict[str, list[str | Path]] = {
        "ruff check": [python, "-P", "-m", "ruff", "check"],
        "ruff format": [python, "-P", "-m", "ruff", "format", "--check"],
        "mypy": [python, "-P", "-m", "mypy"],
        "import-linter": [python, "-P", "-c", "from importlinter.cli import lint_imports_command as lint; lint()"],
    }
    searched = [str(CHECKOUT / "src"), *filter(None, [variables.get("PYTHONPATH")])]
    variables = variables | {"PYTHONPATH": os.pathsep.join(searched)}
    failed = []
    for name, command in checks.items():
        tell(f"running {name}")
        if subprocess.call(command, env=variables, cwd=CHECKOUT):
            failed.append(name)
    return failed


def _test_side_by_side(python: Path, variables: dict[str, str]) -> list[str]:
    """The tests in Gazebo mostly wait for a real-time clock, so the others run beside them. Returns what failed."""
    pytest: list[str | Path] = [python, "-P", "-m", "pytest"]
    in_gazebo: list[str | Path] = [*pytest, "-m", "gazebo and not long"]
    # Niced, since a node in Gazebo that is kept waiting stops the robot.
    beside: list[str | Path] = ["nice", "-n", "10", *pytest, "-m", "not gazebo and not long", *ON_EVERY_CORE]
    tell("running the tests without Gazebo in the background; their report comes last")
    statuses = {}
    with tempfile.TemporaryFile("w+") as report:
        background = subprocess.Popen(beside, env=variables, cwd=CHECKOUT, stdout=report, stderr=report)
        try:
            tell("running the tests in Gazebo")
            statuses["the tests in Gazebo"] = subprocess.call(in_gazebo, env=variables, cwd=CHECKOUT)
            statuses["the tests without Gazebo"] = background.wait()
        finally:  # also on Ctrl-C, so that what has run so far is reported
            background.send_signal(signal.SIGINT)
            background.wait()
            report.seek(0)
            shutil.copyfileobj(report, sys.stdout)
    return [name for name, status in statuses.items() if status]
