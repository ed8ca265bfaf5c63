"""Real Chromium, used as an operator would."""

import re
import shutil

import pytest

sync_api = pytest.importorskip("playwright.sync_api")
expect = sync_api.expect
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
TRICK = "<img src=x onerror=alert(1)>"
SITE = {
    "bounds": [[-5, -5], [30, 6]],
    "places": {TRICK: {"x": 1, "y": -3}},
    "forbidden": [{"name": "pit", "circle": {"x": 2, "y": 2, "radius": 0.5}}],
}


def launch(playwright):
    return playwright.chromium.launch(
        executable_path=CHROMIUM, args=["--disable-background-networking", "--disable-component-update"]
    )


def press(page, label):
    page.get_by_role("button", name=label, exact=True).click()


def say(page, words):
    page.get_by_label("Say something").fill(words)
    page.keyboard.press("Enter")


def card(page, name=""):
    return page.locator(".card", has_text=name).first


def wait_until_east_of(page, x, name=""):
    nose = page.locator(f'.robot[data-name="{name}"] .nose')
    expect(nose).to_have_attribute("points", re.compile(rf"^(?:[{x}-9]|[1-9][0-9])[.,]"))


def click_on_the_map(page, x, y):
    expect(page.locator("#map .grid")).to_be_attached()
    to_screen = "(map, [x, y]) => new DOMPoint(x, -y).matrixTransform(map.getScreenCTM()).toJSON()"
    at = page.locator("#map").evaluate(to_screen, [x, y])
    page.mouse.click(at["x"], at["y"])
