import os

import pytest
from django.db import connections
from playwright.sync_api import expect, sync_playwright

from tests.support import chromium

PATIENCE = 60_000  # For every action and expectation. Only a failing test waits so long.
HOW = (
    "No Chromium found. Install it (Debian: sudo apt install chromium; elsewhere: "
    ".venv/bin/playwright install chromium), or set MOOT_CHROMIUM to its path."
)


@pytest.fixture(scope="package")
def browser():
    # Playwright runs an event loop on this thread, which Django takes for async code.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        if not (path := chromium.find(playwright)):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(HOW)
        expect.set_options(timeout=PATIENCE)
        launched = playwright.chromium.launch(executable_path=path, args=chromium.QUIET)
        yield launched
        launched.close()
    # The connection from before Playwright's loop is back in use, and may have met an outage.
    connections.close_all()


@pytest.fixture
def visit(browser, server, signed_in):
    """Opens a path as a user. A script error or a breach of the CSP fails the test."""
    contexts, faults = [], []

    def watch(page):
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))

    def open_page(user, path, **options):
        context = browser.new_context(base_url=server, **options)
        context.set_default_timeout(PATIENCE)
        context.on("page", watch)
        contexts.append(context)
        if user:
            session = signed_in(user).cookies["moot_session"].value
            context.add_cookies([{"name": "moot_session", "value": session, "url": server}])
        page = context.new_page()
        page.goto(path if isinstance(path, str) else path.get_absolute_url())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
