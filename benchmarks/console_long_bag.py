"""How soon `musher console` shows an hour's bag in Chromium, beside the minutes that it repeats. It prints JSON.

Run it with the environment's Python, from the checkout: `./musher python benchmarks/console_long_bag.py`.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

from analysis_speed import repeated
from playwright.sync_api import sync_playwright

sys.path.append(str(Path(__file__).parents[1] / "test"))

from support.browser import expect, launch
from support.cli import musher, read_until, start
from support.runs import write

MINUTES = 2
TRIPS = [{"say": f"go to {x}, 0"} for x in (8, 0) * 20]
SCENARIO = {"site": {"bounds": [[-5, -5], [15, 5]]}, "script": TRIPS, "timeout": 60 * MINUTES - 1}
PATIENCE = 900_000  # milliseconds


def measured(browser, bag, minutes):
    """Seconds from the command's start."""
    page = browser.new_page()
    began = time.monotonic()
    with start("console", bag) as console:
        try:
            page.goto(read_until(console.stdout, " is at http").split()[-1])
            expect(page.locator(".robot")).to_be_visible(timeout=PATIENCE)
            on_screen = time.monotonic() - began
            expect(page.locator("#notes")).not_to_contain_text("still being read", timeout=PATIENCE)
            whole = time.monotonic() - began
        finally:
            console.terminate()
    page.close()
    return {"minutes": minutes, "on_screen": round(on_screen, 1), "read_whole": round(whole, 1)}


def main():
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        musher("run", write(folder, SCENARIO), "--sim", "embedded", "--out", folder / "short")
        repeated(folder / "short", MINUTES, folder / "long", 60 // MINUTES)
        browser = launch(playwright)
        print(
            json.dumps([measured(browser, folder / bag, length) for bag, length in (("short", MINUTES), ("long", 60))])
        )


if __name__ == "__main__":
    main()
