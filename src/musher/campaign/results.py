"""A campaign's folder. Each record is stored as it comes, so an interrupted campaign loses nothing."""

import fcntl
import json
from dataclasses import asdict
from pathlib import Path

from musher import __version__
from musher.base.files.documents import InputError
from musher.base.files.storage import write_atomically
from musher.base.terminal_text import printable
from musher.campaign.episode import drafted
from musher.campaign.judging import Record
from musher.campaign.spec import INPUTS, CampaignSpec

FORMAT = 1
HEAD, EPISODES, FAILURES = "campaign.json", "episodes.jsonl", "failures"


class ResultsFolder:
    def __init__(self, folder: Path, brief: CampaignSpec) -> None:
        self.folder, self._brief = folder, brief
        if not (folder / HEAD).exists():
            for name in (each for each in (EPISODES, FAILURES, INPUTS, "result.json") if (folder / each).exists()):
                raise InputError(f"this folder holds no campaign, but a '{name}' that one would overwrite", str(folder))
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._file = (folder / EPISODES).open("a+b")
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError("another campaign is writing to this folder", str(folder)) from None
        except OSError as error:
            raise InputError(f"the output folder cannot be made: {error.strerror}", str(folder)) from None
        self._claim()
        brief.write_inputs(folder)
        self.records = read_records(folder)
        self._file.truncate((folder / EPISODES).read_bytes().rfind(b"\n") + 1)

    def add(self, record: Record) -> None:
        if record.failures:
            self._save_scenario(record)
        self._file.write(json.dumps(asdict(record)).encode() + b"\n")
        self._file.flush()
        self.records[record.episode] = record

    def scenario_of(self, episode: int) -> Path:
        return self.folder / FAILURES / f"episode_{episode}.yaml"

    def close(self) -> None:
        self._file.close()

    def _claim(self) -> None:
        head, path = {"format": FORMAT, "musher": __version__} | self._brief.described(), self.folder / HEAD
        if not path.exists():
            write_atomically(path, json.dumps(head, indent=2) + "\n")
            return
        try:
            stored = dict(json.loads(path.read_bytes()))
        except (ValueError, TypeError):
            raise InputError("this is not a campaign's file; choose another folder with --out", str(path)) from None
        if differing := [key for key, value in head.items() if stored.get(key) != value]:
            cause = f"this folder holds a campaign that differs in its {' and '.join(differing)}"
            raise InputError(f"{cause}; choose another with --out", str(self.folder))

    def _save_scenario(self, record: Record) -> None:
        (path := self.scenario_of(record.episode)).parent.mkdir(exist_ok=True)
        with drafted(self._brief, record.episode) as draft:
            lines = [f"musher run {path.name} --sim {self._brief.sim}", *record.failures]
            heading = "".join(f"# {printable(' '.join(line.split()))}\n" for line in lines)
            write_atomically(path, heading + draft.path.read_text("utf-8"))


def read_records(folder: Path) -> dict[int, Record]:
    """A last line that was cut off is left out, and its episode is played again."""
    records = {}
    for number, line in enumerate((folder / EPISODES).read_bytes().split(b"\n")[:-1], start=1):
        try:
            record = Record.from_json(json.loads(line))
        except (ValueError, TypeError, KeyError):
            cause = "this is no episode's record; delete the line, and that episode is played again"
            raise InputError(cause, str(folder / EPISODES), number) from None
        records[record.episode] = record
    return records
