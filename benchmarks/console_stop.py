"""From a press on the console's STOP to the last guard's zero command, in the embedded simulator. It prints JSON.

Every robot is driving, and every page is real Chromium and watches its own robot. The peer is one robot with one page.
Run it with the environment's Python, from the checkout: `./musher python benchmarks/console_stop.py`.
"""

import argparse
import json
import os
import random
import signal
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

sys.path.append(str(Path(__file__).parents[1] / "test"))

from musher.base.messages import topics
from musher.base.settings import Settings
from musher.console.access import prepare
from musher.console.console_state import ConsoleState
from musher.runner.scenario_run import RunOptions, run_scenario
from support.browser import launch
from support.cli import is_listening, wait_for
from support.runs import write

TRIES = 5
LANE = 4.0  # metres between the robots
NOTE_PRESS = "addEventListener('pointerdown', (event) => (window.pressedAt = performance.timeOrigin + event.timeStamp))"
# On a real site each page has a computer of its own. Here, one that does not draw leaves the cores to the robots.
DRAW_NOTHING = "link.hear = (frame) => Object.assign(state, frame)"


class Wheels:
    """When each guard's command last became zero, by this computer's clock. It is None while the robot drives."""

    def __init__(self):
        self.zero_since = {}
        see = ConsoleState.see_safely

        def see_and_note(state, topic, message):
            if topic is topics.CMD_VEL:
                is_zero = not (message.twist.linear.x or message.twist.angular.z)
                self.zero_since[state] = (self.zero_since.get(state) or time.time()) if is_zero else None
            see(state, topic, message)

        ConsoleState.see_safely = see_and_note


def press_often(url, names, wheels, presses, drawn):
    """The milliseconds of each press. Then it ends the run."""
    chance = random.Random(0)
    took = []
    try:
        wait_for(lambda: is_listening(url), "the console")
        with sync_playwright() as playwright:
            browser = launch(playwright)
            pages = [open_page(browser, url, name, draws=index < drawn) for index, name in enumerate(names)]
            pages[0].evaluate(NOTE_PRESS)
            button = pages[0].locator("#stop").bounding_box()
            for _ in range(presses):
                set_off(pages, wheels)
                time.sleep(chance.uniform(0.2, 0.4))
                pages[0].mouse.click(button["x"] + 20, button["y"] + 20)
                wait_for(lambda: all(wheels.zero_since.values()), "every robot to stop")
                took.append(1000 * max(wheels.zero_since.values()) - pages[0].evaluate("pressedAt"))
                time.sleep(0.5)
    finally:
        os.kill(os.getpid(), signal.SIGINT)
    return took


def set_off(pages, wheels):
    """Returns when every robot drives. A STOP also covers a goal of the same slice, so it may take another try."""
    for _ in range(TRIES):
        for index, page in enumerate(pages):
            page.evaluate("(y) => send({ goto: [400, y] })", LANE * index)
        deadline = time.monotonic() + 3
        while time.monotonic() < deadline:
            if not any(wheels.zero_since.values()):
                return
            time.sleep(0.02)
    raise SystemExit("a robot would not drive")


def open_page(browser, url, name, draws):
    page = browser.new_page()
    page.goto(url)
    page.locator(".card", has_text=name).filter(has_text="idle").click()
    if not draws:
        page.evaluate(f"() => void ({DRAW_NOTHING})")
    return page


def measured(wheels, count, presses, drawn):
    names = [f"robot_{index}" for index in range(count)]
    robots = [{"name": name, "start": {"y": LANE * index}} for index, name in enumerate(names)]
    address, url = prepare("0")
    wheels.zero_since.clear()
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(1) as pool:
        scenario = write(Path(folder), {"site": {}} | ({"robots": robots} if count > 1 else {}))
        pressing = pool.submit(press_often, url, names if count > 1 else [""], wheels, presses, drawn)
        options = RunOptions(Path(folder, "out"), "embedded", False, True, 1.0, address)
        run_scenario(Settings(scenario=str(scenario), stay=True), options, lambda _: None, lambda _: None)
        took = pressing.result()
    figures = dict(zip(("p50", "p99", "max"), np.percentile(took, (50, 99, 100)).round(1).tolist(), strict=True))
    return {"robots": count, "pages": count, "drawn": min(drawn, count), "presses": len(took), **figures}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--presses", type=int, default=50)
    parser.add_argument("--drawn", type=int, default=1, help="How many of the pages draw their frames")
    asked = parser.parse_args()
    wheels = Wheels()
    print(json.dumps([measured(wheels, count, asked.presses, asked.drawn) for count in (1, 10)], indent=2))


if __name__ == "__main__":
    main()
