"""The size and smoothness of the pages, and the cost of writing them: python -m benchmarks.pages"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.browser import launch
from benchmarks.page_samples import large_class, long_game
from grader.reports.files import write_reports
from grader.student.watch.page import replay_page
from grader.student.watch.recording import record

_FRAMES_A_SECOND = """async () => {
    const start = await new Promise(requestAnimationFrame);
    let frames = 1;
    while (await new Promise(requestAnimationFrame) - start < 3000) frames++;
    return frames / 3;
}"""
# Reading offsetHeight makes the browser lay the table out, so that is timed too.
_SORT_MILLISECONDS = """() => {
    const start = performance.now();
    document.querySelector("[data-numbers]").click();
    document.body.offsetHeight;
    return performance.now() - start;
}"""


def cpu_seconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.process_time()
    work(*arguments)
    return time.process_time() - began


def measure_replay(tab: Page, folder: Path, label: str, *games: str) -> None:
    recording = record(games[0], games[1] if games[1:] else None)
    assert recording
    path = folder / "replay.html"
    path.write_text(replay_page(recording, label), encoding="utf-8")
    tab.goto(path.as_uri())
    paused = tab.evaluate(_FRAMES_A_SECOND)
    tab.select_option("select", "120")
    tab.click("[data-do=play]")
    playing = tab.evaluate(_FRAMES_A_SECOND)
    print(
        f"{label}: {sum(map(len, games)) / 1000:,.0f} KB of text, {path.stat().st_size / 1000:.0f} KB page, "
        f"{playing:.0f} frames a second playing and {paused:.0f} paused"
    )


def measure_class(tab: Page, folder: Path, size: int) -> None:
    results = large_class(size)
    first, again = (cpu_seconds(write_reports, results, folder) for _ in range(2))
    tab.goto((folder / "index.html").as_uri())
    loading = tab.evaluate("performance.getEntriesByType('navigation')[0].domComplete")
    print(
        f"{size} students: written in {first:.2f} CPU seconds and again in {again:.2f}; "
        f"opens in {loading:.0f} ms, sorts in {tab.evaluate(_SORT_MILLISECONDS):.0f} ms"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        tab = launch(playwright).new_page()
        measure_replay(tab, Path(scratch), "One game of 5,000 turns", long_game(5000))
        measure_replay(tab, Path(scratch), "Two side by side", long_game(5000), long_game(5000, seed=1))
        for size in (200, 2000):
            measure_class(tab, Path(scratch, str(size)), size)


if __name__ == "__main__":
    main()
