import socket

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

    def free_port():  # not one of the usual, which another test's run could take while this page is still open
        with socket.create_server(("127.0.0.1", 0)) as probe:
            return probe.getsockname()[1]

    def serving(*arguments, port=None):
        """Given the `port` of the page that is open, it leaves that page to find the new server."""
        flag = "--console" if arguments[0] == "run" else "--port"
        started.append(process := start(*arguments, flag, port or free_port()))
        url = read_until(process.stderr if arguments[0] == "run" else process.stdout, " is at http").split()[-1]
        wait_for(lambda: is_listening(url), "the console")
        if not port:
            page.goto(url)
        return process

    yield serving
    for process in started:
        process.kill()
        process.communicate()
