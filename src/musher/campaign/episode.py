"""Plays one episode of a campaign. This is all that a worker does."""

import subprocess
import sys
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from musher.base.settings import Settings
from musher.bringup.file_checks import check_scenario
from musher.campaign.generation import Draft, draw_episode
from musher.campaign.judging import Record, judge
from musher.campaign.spec import CampaignSpec
from musher.recording.analysis.run_result import Analysis
from musher.sim.embedded.run import EmbeddedRun


@contextmanager
def drafted(spec: CampaignSpec, number: int) -> Iterator[Draft]:
    """The episode of this number, with its files in a folder that lasts as long as the context."""
    with tempfile.TemporaryDirectory(prefix="musher-episode-") as folder:
        spec.write_inputs(Path(folder))
        episodes = Path(folder, "episodes")
        episodes.mkdir()
        yield draw_episode(spec, number, episodes / f"episode_{number}.yaml")


def check(spec: CampaignSpec) -> None:
    """Checks the first episode, so that a fault in the user's files is named once and not in every episode."""
    with drafted(spec, 0) as draft:
        check_scenario(Settings(scenario=str(draft.path)))


def play(spec: CampaignSpec, number: int) -> Record:
    """Draws, plays and judges the episode of this number."""
    with drafted(spec, number) as draft:
        try:
            analysis = _in_gazebo(draft.path) if spec.sim == "gazebo" else _embedded(draft.path)
            return judge(number, draft, analysis)
        except Exception as error:  # a crash is a finding like any other, and must not end the campaign
            where = traceback.extract_tb(error.__traceback__)[-1]
            return Record(
                number, [f"crash: {type(error).__name__}: {error} ({Path(where.filename).name}:{where.lineno})"]
            )


def _embedded(path: Path) -> Analysis:
    settings, _ = check_scenario(Settings(scenario=str(path), sim="embedded"))
    analysis = Analysis()
    run = EmbeddedRun(settings, [analysis.see], record_steps=False)
    while not run.over:
        run.tick()
    return analysis


def _in_gazebo(path: Path) -> Analysis:
    out = path.with_suffix("")
    command = [sys.executable, "-P", "-m", "musher", "run", str(path), "--sim", "gazebo", "--console", "off"]
    ran = subprocess.run([*command, "--out", str(out)], capture_output=True, text=True, check=False)
    if (out / "result.json").exists():
        analysis = Analysis.of_bag(out / "bag")
        if analysis.end is not None:
            return analysis
    raise RuntimeError(" ".join(ran.stderr.splitlines()[1:])[:400])
