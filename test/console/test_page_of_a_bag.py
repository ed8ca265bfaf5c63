"""The console over a recording, and the report, in real Chromium."""

import re
import signal

from support import foreign
from support.browser import SITE, card, expect, press, wait_until_east_of
from support.cli import finish, invoked, read_until, start
from support.runs import write


def record(folder, scenario):
    invoked("run", write(folder, {"site": SITE} | scenario), "--sim", "embedded", "--out", folder)


def open_report(page, bag, *flags):
    invoked("analyze", bag, "--html", bag / "report.html", *flags)
    page.goto((bag / "report.html").as_uri())


def test_a_bag_is_scrubbed_played_and_explained_and_its_report_draws(tmp_path, page, serve):
    record(tmp_path, {"script": [{"say": "go to 6, 0"}, {"at": 3, "fault": "scan_dropout", "for": 2}]})
    console = serve("console", tmp_path)
    expect(page.locator("#incidents")).to_contain_text("sensor dropout")
    expect(page.locator("#notes")).to_be_empty()
    slider = page.get_by_label("Moment")
    before = slider.bounding_box()
    slider.fill("4.5")
    wait_until_east_of(page, 2)
    expect(page.locator("#explanation")).to_contain_text("the lidar's scan is not arriving")
    expect(page.locator("#health")).to_contain_text("✗ scan")
    assert slider.bounding_box() == before

    console.send_signal(signal.SIGSTOP)
    for _ in range(20):
        slider.press("ArrowLeft")
    console.send_signal(signal.SIGCONT)
    expect(page.locator("#clock")).to_contain_text("2.5 s")
    page.get_by_label("Speed").select_option("16")
    press(page, "Play")
    expect(page.locator("#talk")).to_contain_text("I am at (6, 0).")
    expect(page.locator("#explanation")).to_contain_text(re.compile(r"At ([6-9]|1[0-9])\b"))

    open_report(page, tmp_path)
    expect(page.locator("#verdict")).to_contain_text(re.compile("Passed.*1 sensor dropout"))
    page.get_by_label("Seconds into the bag").fill("4")
    expect(page.locator("#moment")).to_contain_text("scan is not arriving")
    expect(page.locator("#moment")).to_contain_text("go to 6, 0: under way")
    assert (page.locator("img").count(), page.locator("#map .zone").count()) == (0, 1)
    press(page, "Zoom the timeline in")
    ticks = [float(each.split()[0]) for each in page.locator("#timeline .tick").all_text_contents()]
    assert 2 <= ticks[0] <= 4 <= ticks[-1] <= 7

    open_report(page, tmp_path, "--from", "2", "--to", "5")
    expect(page.locator("#verdict")).to_contain_text("window from 2.0 s to 5.0 s")


def test_a_fleet_s_collision_comes_first_and_is_one_click_from_its_moment(tmp_path, page, serve):
    robots = [
        {"name": "alpha", "start": {"y": -4}, "script": [{"say": "go to 2, 2"}, {"say": "go to 3, -4"}]},
        {"name": "bravo", "start": {}, "script": [{"say": "pause"}, {"at": 5, "say": "where are you"}]},
    ]
    lorry = {"name": "lorry", "length": 2, "width": 1, "speed": 2, "path": [[7, 0], [-3, 0]]}
    record(tmp_path, {"robots": robots, "traffic": [lorry]})
    serve("console", tmp_path)
    first = page.locator("#incidents button").first
    expect(first).to_contain_text(re.compile("collision bravo.*lorry"))
    first.click()
    expect(page.locator("#whose")).to_contain_text("bravo")
    expect(page.locator("#explanation")).to_contain_text(re.compile("^collision"))
    assert (page.locator(".robot").count(), page.locator(".cars polygon").count()) == (2, 1)

    open_report(page, tmp_path)
    expect(page.locator("#verdict")).to_contain_text(re.compile("Failed 1 collision.*1 refusal"))
    expect(page.locator("#moment")).to_contain_text("with lorry")
    expect(page.locator("#incidents button").first).to_be_in_viewport()
    assert (page.locator(".robot").count(), page.locator(".cars polygon").count()) == (2, 1)
    assert invoked("ask", tmp_path, "alpha, where were you at 1 s?").startswith("alpha: ")


def test_a_bag_that_a_kill_cut_off_says_so(tmp_path, page, serve):
    script = [{"say": "go to 28, 0"}, {"at": 9, "fault": "scan_dropout", "for": 0.1}]
    scenario = write(tmp_path, {"site": SITE, "script": script})
    run = start("run", scenario, "--sim", "embedded", "--speed", "3", "--out", tmp_path, PYTHONUNBUFFERED="1")
    read_until(run.stdout, "scan_dropout")
    run.kill()
    finish(run)
    serve("console", tmp_path)
    expect(page.locator("#notes")).to_contain_text("This bag was cut off")
    page.get_by_label("Moment").press("End")
    expect(card(page)).to_contain_text("bag ends")
    expect(page.locator("#health")).to_have_text("✗ recording cut off here")
    expect(page.locator(".reply")).to_contain_text("cut off")


def test_another_robot_s_bag_is_shown_with_no_site_and_even_with_no_pose(tmp_path, page, serve):
    serve("console", foreign.write_foreign(tmp_path / "bag", {"/odom": foreign.odom, "/scan": foreign.lidar}))
    expect(page.locator(".figures")).to_contain_text("not judgedzone entries6.0 mdriven")
    expect(page.locator(".robot .nose")).to_be_visible()

    scans = foreign.write_foreign(tmp_path / "scans", {"/scan": foreign.lidar})
    invoked("analyze", scans, "--html", tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("#when")).to_have_text("At 6.0 s", timeout=5000)
    expect(page.get_by_text("sensor_msgs/msg/LaserScan")).to_be_attached()
