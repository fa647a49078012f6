"""`visit` opens a file in Chromium. A page that logs an error, or fetches anything, fails its test."""

import pytest
from playwright.sync_api import sync_playwright

from tests.fixtures.browser import chromium_path, launch


@pytest.fixture(scope="module")
def chromium():
    if not chromium_path():
        pytest.skip("there is no chromium on PATH")
    with sync_playwright() as playwright:
        browser = launch(playwright)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def desktop_tab(chromium):
    """Shared, because a new tab costs more than most tests do."""
    return chromium.new_page()


@pytest.fixture
def visit(chromium, desktop_tab):
    faults, tabs = [], []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: message.type == "error" and faults.append(message.text),
        "request": lambda request: request.is_navigation_request() or faults.append(request.url),
    }

    def open_file(path, **device):
        tab = chromium.new_page(**device) if device else desktop_tab
        if tab not in tabs:
            tabs.append(tab)
            tab.set_default_timeout(15_000)
            for event, listener in listeners.items():
                tab.on(event, listener)
        tab.goto(path.as_uri())
        return tab

    yield open_file
    for tab in tabs:
        for event, listener in listeners.items():
            tab.remove_listener(event, listener)
        if tab is not desktop_tab:
            tab.close()
    assert faults == []
