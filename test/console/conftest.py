import pytest

from support.cli import is_listening, read_until, start, wait_for


@pytest.fixture
def page():
    from support import browser  # which skips the test without Playwright

    if not browser.CHROMIUM:
        pytest.skip("Chromium is not on the PATH")
    browser.expect.set_options(timeout=90_000)
    with browser.sync_api.sync_playwright() as playwright:
        chromium = browser.launch(playwright)
        errors = []
        context = chromium.new_context(viewport={"width": 1400, "height": 850})
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("dialog", lambda dialog: errors.append(dialog))
        yield context.new_page()
        chromium.close()
    assert errors == []


@pytest.fixture
def serve(page):
    """Starts a command that serves a page, and opens that page."""
    started = []

    def serving(*arguments, opens=True):
        started.append(process := start(*arguments))
        url = read_until(process.stderr if arguments[0] == "run" else process.stdout, " is at http").split()[-1]
        wait_for(lambda: is_listening(url), "the console")
        if opens:
            page.goto(url)
        return process

    yield serving
    for process in started:
        process.kill()
        process.communicate()
