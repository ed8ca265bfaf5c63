"""Measures the figures of docs/measurements.md, and rewrites its tables and pictures.

    ./musher python benchmarks/measure.py --out runs/measurements [SECTION ...]

Sections run one after another. Each is stored as OUT/SECTION.json and written to the page as soon as it ends.
"""

import argparse
import json
import os
import platform
import re
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from sections import SECTIONS, Section

from musher.base.files.storage import write_atomically

CHECKOUT = Path(__file__).resolve().parents[1]
PAGE = CHECKOUT / "docs" / "measurements.md"
MEASURED_CODE = ("src", "config", "interfaces", "worlds", "benchmarks")


class MeasurementError(Exception):
    """A section gave no result, or the page has no place for it."""


def commit() -> str:
    """The checkout's commit, and whether the measured code differs from it."""

    def git(*arguments: str) -> str:
        return subprocess.check_output(["git", "-C", CHECKOUT, *arguments], text=True).strip()

    name = git("rev-parse", "--short", "HEAD")
    if git("status", "--porcelain", "--", *MEASURED_CODE):
        return f"{name} with uncommitted changes"
    return name


def machine() -> str:
    """The processor, its cores and the Python."""
    named = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = named[1] if named else platform.machine()
    return f"{processor}, {os.cpu_count()} cores, Python {platform.python_version()}"


def cpu_seconds() -> float:
    """Of all the commands that have ended so far."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(command: str, folder: str) -> object:
    """Runs a command as the page shows it, in this folder, and returns the JSON that it printed."""
    words = shlex.split(command)
    # A model takes part only where the page says so.
    environment = {key: value for key, value in os.environ.items() if key != "MUSHER_MODEL"}
    if words[0].startswith("MUSHER_MODEL="):
        environment["MUSHER_MODEL"] = words.pop(0).partition("=")[2]
    match words:
        case ["./musher", "python", script, *flags]:
            arguments = [CHECKOUT / script, *flags]
        case [_, *flags]:
            arguments = ["-P", "-m", "musher", *flags, "--json"]
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True, check=False
    )
    try:
        return json.loads(done.stdout)  # status 1 with a result, as of a campaign that found harm, is a figure too
    except ValueError:
        raise MeasurementError(f"`{command}` ended with status {done.returncode}:\n{done.stderr[-2000:]}") from None


def measure(section: Section, out: Path, small: bool, data: Path | None) -> dict:
    """Runs a section's commands, and stores their results and its picture in `out`."""
    commands = [f"{command} {section.small}".strip() if small else command for command in section.commands]
    record = {"commit": commit(), "machine": machine(), "commands": commands}
    cpu_before = cpu_seconds()
    began = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="musher-measure-") as folder:  # new, or a campaign would resume
        if data:
            Path(folder, "data").symlink_to(data.resolve())
        record["results"] = [run(command, folder) for command in commands]
        if section.picture:
            shutil.copy(Path(folder, section.picture), out)
    record["cpu_seconds"] = round(cpu_seconds() - cpu_before)
    record["wall_seconds"] = round(time.monotonic() - began)
    record["load"] = round(os.getloadavg()[0], 1)
    write_atomically(out / f"{section.name}.json", json.dumps(record, indent=1) + "\n")
    return record


def block(section: Section, record: dict) -> str:
    """A section's commands, tables and picture, and where they were measured."""
    parts = ["\n".join(["```sh", *record["commands"], "```"]), section.tables(*record["results"])]
    if section.picture:
        parts.append(f"![{section.caption}]({Path(section.picture).name})")
    parts.append(
        f"<sub>Section `{section.name}`, commit {record['commit']}. {record['machine']}; "
        f"load average {record['load']}; {record['cpu_seconds']} CPU seconds.</sub>"
    )
    return "\n\n".join(parts)


def rewrite(page: Path, name: str, text: str) -> None:
    """Replaces what stands between this section's two markers, and nothing else."""
    begin = f"<!-- begin {name} -->"
    end = f"<!-- end {name} -->"
    before, _, rest = page.read_text("utf-8").partition(begin)
    _, found, after = rest.partition(end)
    if not found:
        raise MeasurementError(f"{page} lacks the markers {begin} and {end}")
    write_atomically(page, f"{before}{begin}\n\n{text}\n\n{end}{after}")


def publish(section: Section, record: dict, out: Path, page: Path) -> None:
    """Writes a section to the page, and puts its picture beside the page."""
    rewrite(page, section.name, block(section, record))
    if section.picture and page.parent != out:
        shutil.copy(out / Path(section.picture).name, page.parent)


def parse_options(arguments: list[str] | None) -> argparse.Namespace:
    usual = [name for name, section in SECTIONS.items() if section.by_default]
    others = [name for name in SECTIONS if name not in usual]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "sections", nargs="*", default=usual, help=f"by default {', '.join(usual)}; only by name {', '.join(others)}"
    )
    parser.add_argument("--out", type=Path, required=True, help="the folder for the raw results")
    parser.add_argument("--data", type=Path, help="other people's files, which a section's command finds in data/")
    parser.add_argument("--small", action="store_true", help="tiny samples, written to a copy of the page in OUT")
    parser.add_argument("--stored", action="store_true", help="run nothing, and write the page from the results in OUT")
    options = parser.parse_args(arguments)
    for name in options.sections:
        if name not in SECTIONS:
            parser.error(f"there is no section '{name}'; choose from {', '.join(SECTIONS)}")
    return options


def main(arguments: list[str] | None = None) -> int:
    options = parse_options(arguments)
    out = options.out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    page = PAGE
    if options.small:
        page = out / PAGE.name
        shutil.copy(PAGE, page)
    failed = []
    for name in options.sections:
        try:
            if options.stored:
                record = json.loads((out / f"{name}.json").read_text("utf-8"))
            else:
                record = measure(SECTIONS[name], out, options.small, options.data)
            publish(SECTIONS[name], record, out, page)
        except Exception as error:  # whatever stops one section must not cost the others
            print(f"{name} failed: {type(error).__name__}: {error}", file=sys.stderr, flush=True)
            failed.append(name)
        else:
            print(f"{name}: {record['cpu_seconds']} CPU seconds, {record['wall_seconds']} s in all", flush=True)
    if failed:
        print(f"The page keeps what it had for: {', '.join(failed)}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
