"""Draws the README's animation and the manual's picture of the console, from a recorded run. It needs Chromium.

./musher run forbidden_area --out runs/shown
./musher python benchmarks/console_pictures.py runs/shown
"""

import argparse
import io
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

DOCS = Path(__file__).parents[1] / "docs"
STEP = 0.5  # seconds of the run from one frame to the next
FRAME_MILLISECONDS = 100
STILL_AT = 20.0


def show_moment(page: Page, seconds: float) -> None:
    """Moves the time slider, and waits until the page has drawn that moment."""
    page.locator("#time").fill(f"{seconds:g}")
    page.locator("#clock").filter(has_text=f"{seconds:.1f} s").wait_for()


def right_edge(page: Page) -> float:
    """Where the animation is cut."""
    box = page.locator("#talk-card").bounding_box()
    return box["x"] + box["width"]


def frame_of(page: Page) -> Image.Image:
    """The robot's state, the map and the conversation, without the panels round them."""
    boxes = [page.locator(card).bounding_box() for card in ("#map-card", "#talk-card")]
    left, top = min(box["x"] for box in boxes), page.locator(".card").bounding_box()["y"]
    right = right_edge(page)
    bottom = max(box["y"] + box["height"] for box in boxes)
    shot = page.screenshot(clip={"x": left, "y": top, "width": right - left, "height": bottom - top})
    return Image.open(io.BytesIO(shot)).convert("RGB")


def draw(page: Page) -> None:
    """Saves both pictures."""
    page.locator(".robot").wait_for()
    page.locator("#notes:empty").wait_for(state="attached")  # the whole bag has been read
    end = float(page.locator("#time").get_attribute("max"))
    show_moment(page, STILL_AT)
    page.screenshot(path=DOCS / "console.png")
    page.locator("#fleet").evaluate("(cards, right) => { cards.style.width = `${right}px` }", right_edge(page))
    frames = []
    for number in range(1, int(end / STEP)):
        show_moment(page, number * STEP)
        frames.append(frame_of(page))
    palette = frames[len(frames) // 2].quantize(96)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(DOCS / "driving.gif", save_all=True, append_images=rest, duration=FRAME_MILLISECONDS, loop=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("run", type=Path, help="The run's output folder")
    command = [sys.executable, "-m", "musher", "console", str(parser.parse_args().run)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as console, sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
            )
            page = browser.new_page(viewport={"width": 1300, "height": 900})
            page.goto(console.stdout.readline().split()[-1])
            draw(page)
        finally:
            console.terminate()


if __name__ == "__main__":
    main()
