"""The system's Chromium, kept off the network."""

import shutil

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def launch(playwright):
    return playwright.chromium.launch(executable_path=chromium_path(), args=OFFLINE)


def chromium_path():
    return shutil.which("chromium") or shutil.which("chromium-browser")


def fits_sideways(tab):
    return tab.evaluate("document.documentElement.scrollWidth") <= tab.viewport_size["width"]
