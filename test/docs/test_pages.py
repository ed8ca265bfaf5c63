"""The manual's links lead somewhere, and its commands and flags exist."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise
from urllib.parse import unquote, urlsplit

import pytest
from typer.main import get_command

from musher.bringup.file_report import check_file
from musher.cli.commands import app
from musher.cli.experiments import EXPERIMENTS
from support.pages import PAGES, ROOT, tokens
from support.runs import write

MUSHER = get_command(app)
OF_THE_SCRIPT = ("test", "python")  # ./musher takes these itself, and hands the rest to another program
OF_OTHER_PROGRAMS = {
    "--show-args",
    "--system-site-packages",
    "--return-code-on-test-failure",
}  # those that a page names without their program
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@cache
def anchors(text):
    """As GitHub makes them."""
    titles = [
        "".join(part.content for part in inline.children)
        for opening, inline in pairwise(tokens(text))
        if opening.type == "heading_open"
    ]
    slugs = Counter(re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles)
    return {f"{slug}-{number}" if number else slug for slug, count in slugs.items() for number in range(count)}


def broken_links(page):
    broken = []
    for token in tokens(page.read_text("utf-8")):
        link = urlsplit(token.attrGet("href") or token.attrGet("src") or "")
        if link.scheme or not link.geturl():
            continue
        target = page.parent / unquote(link.path) if link.path else page
        if not target.exists() or (link.fragment and unquote(link.fragment) not in anchors(target.read_text("utf-8"))):
            broken.append(link.geturl())
    return broken


def flags_of(command):
    return {"--help", *(flag for each in command.params for flag in (*each.opts, *each.secondary_opts))}


def family(command):
    return [command, *(each for child in getattr(command, "commands", {}).values() for each in family(child))]


def flags_in(words):
    return [found[1] for word in words if (found := re.match(r"\[?(--[a-z][a-z-]+)", word))]  # --b is AgentSpeak


def unknown_in(line):
    """What the command line lacks, of one line of code. A flag that stands alone may be any command's."""
    words = re.sub(r"\"[^\"]*\"|'[^']*'", "TEXT", line.removeprefix("$ ")).split(" #")[0].split()
    while words and re.match(r"[A-Z_]+=", words[0]):
        del words[0]
    if words and words[0].startswith("--"):
        known = OF_OTHER_PROGRAMS.union(*map(flags_of, family(MUSHER)))
        return [flag for flag in flags_in(words) if flag not in known]
    if len(words) < 2 or words[0] not in ("musher", "./musher"):
        return []
    if words[0] == "./musher" and words[1] in OF_THE_SCRIPT:
        return [word for word in words if word.endswith(".py") and not (ROOT / word).exists()]
    command, rest = MUSHER, words[1:]
    while hasattr(command, "commands") and rest and rest[0][0].islower():
        if (name := rest.pop(0)) not in command.commands:
            return [name]
        command = command.commands[name]
    if command.name == "experiment" and rest and rest[0][0].islower() and rest[0] not in EXPERIMENTS:
        return [rest[0]]
    return [flag for flag in flags_in(rest) if flag not in flags_of(command)]


def unknown_commands(text):
    code = [token.content for token in tokens(text) if token.type in ("fence", "code_inline")]
    lines = [line.strip() for each in code for line in re.split(r"\n|&&| \| ", each.replace("\\\n", " "))]
    return [f"{word} in `{line}`" for line in lines for word in unknown_in(line)]


@every_page
def test_every_link_leads_somewhere(page):
    assert broken_links(page) == []


@every_page
def test_every_command_and_flag_exists(page):
    assert unknown_commands(page.read_text("utf-8")) == []


def test_broken_links_are_found(tmp_path):
    (tmp_path / "other.md").write_text('# Flags of `run`\n\n## 1. "Why?"\n\n```sh\n# a comment\n```\n')
    (page := tmp_path / "page.md").write_text(
        "# Top\n\n[a](other.md#flags-of-run) [b](other.md#1-why) [c](#top) [d](https://example.org/x) `[e](code.md)`\n"
        "[f](gone.md) ![g](gone.png) [h](#bottom)\n\n| table |\n| --- |\n| [i](other.md#a-comment) |\n"
    )
    assert broken_links(page) == ["gone.md", "gone.png", "#bottom", "other.md#a-comment"]


@pytest.mark.parametrize(
    ("text", "unknown"),
    [
        ("`musher run car --no-bag`, `musher zone add NAME --circle 1 2 3`, `--html`, `pip install --user x`", []),
        ('```sh\nmusher say "go --fast"  # or --slow\n./musher test --lf\n```', []),
        ("`musher fly`", ["fly"]),
        ("`musher zone paint`", ["paint"]),
        ("`musher experiment levitation`", ["levitation"]),
        ("`--wings 2`", ["--wings"]),
        ("`./musher python benchmarks/gone.py`", ["benchmarks/gone.py"]),
        ("```console\n$ SEED=1 ./musher run car \\\n  --html x\n```", ["--html"]),
    ],
)
def test_unknown_commands_and_flags_are_found(text, unknown):
    assert [each.split()[0] for each in unknown_commands(text)] == unknown


@pytest.mark.parametrize("name", ["set-site-rules", "drive-outdoors", "charge-and-schedule"])
def test_the_scenario_that_a_guide_opens_with_is_sound(tmp_path, name):
    text = re.search(r"```yaml\n(.*?)```", (ROOT / "docs/how-to" / f"{name}.md").read_text("utf-8"), re.DOTALL)[1]
    report = check_file(str(write(tmp_path, text)))
    assert (report.verdict, list(report.faults), list(report.warnings)) == ("scenario ok", [], [])
