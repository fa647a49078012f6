"""The system's Chromium, kept off the network."""

import shutil

from playwright.sync_api import Browser, Page, Playwright

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def launch(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path=chromium_path(), args=OFFLINE)


def chromium_path() -> str | None:
    return shutil.which("chromium") or shutil.which("chromium-browser")


def fits_sideways(tab: Page) -> bool:
    assert tab.viewport_size
    return int(tab.evaluate("document.documentElement.scrollWidth")) <= tab.viewport_size["width"]
