"""The site editor in real Chromium."""

import re
import signal

import pytest

from musher.base.files.documents import Documents
from musher.site.site_file import load_site
from support.browser import TRICK, click_on_the_map, expect, press, say
from support.cli import finish, json_of, musher
from support.maps import room


def draw(page, tool, name, *points):
    press(page, tool)
    for point in points:
        click_on_the_map(page, *point)
        click_on_the_map(page, *point)  # as a double click would
    page.get_by_label("Name").fill(name)
    press(page, "Save")
    expect(page.locator("#notice")).to_contain_text(f"Saved {name}")


def test_from_a_bare_map_to_a_robot_that_drives_round_a_drawn_zone(tmp_path, page, serve):
    bare_map = room(tmp_path, 12.0, 8.0)["map"]
    file = tmp_path / "site.yaml"
    file.unlink()
    serve("edit", bare_map)
    draw(page, "Forbidden area", TRICK, (3.5, 1), (4.5, 3))
    draw(page, "Place", "start", (1, 2), (4, 2))
    draw(page, "Place", "bench", (7, 2))
    draw(page, "Slow zone", "ramp", (8, 4), (9, 4), (9, 5))
    draw(page, "One-way aisle", "lane", (-1, 3), (-1, 5), (-0.5, 5))
    draw(page, "Forbidden area", "slip", (6, 1), (8, 3))
    expect(page.locator("#notice")).to_contain_text("does not fit at: bench")
    assert (page.locator("img").count(), page.locator(".margins polygon").count()) == (0, 2)
    press(page, "Remove slip")
    press(page, "Cancel")
    press(page, "Remove slip")
    press(page, "Remove it")
    expect(page.locator("#notice")).to_contain_text("Removed slip")

    site = load_site(str(file), Documents())
    assert musher("check", file).returncode == 0
    assert [zone.name for zone in site.zones] == [TRICK]
    assert [rule.figures[0].value for rule in site.rules] == pytest.approx([0.3, 1.57], abs=0.05)

    run = serve("run", file, "--sim", "embedded", "--stay", "--speed", "4", "--out", tmp_path / "run", "--json")
    expect(page.locator(".card")).to_contain_text("idle")
    say(page, "go to the bench")
    expect(page.locator(".reply")).to_contain_text("achieved")

    with page.expect_popup() as opened:  # beside a running robot, a new zone counts at once
        page.get_by_role("link", name="Edit site").click()
    draw(opened.value, "Forbidden area", "spill", (0, 1), (2, 3))
    expect(page.locator("#map .zone.forbidden")).to_have_count(2)
    say(page, "go to 1, 2")
    expect(page.locator(".reply").last).to_contain_text(re.compile("refused.*spill"))
    opened.value.keyboard.press("Escape")
    expect(page.locator(".card")).to_contain_text("stopped")
    run.send_signal(signal.SIGINT)
    result = json_of(finish(run))
    assert (result["zone_entries"], 0 < result["min_zone_clearance"] < 1) == (0, True)
