"""The size and smoothness of the pages, and the cost of writing them: python -m benchmarks.pages"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from grader.reports.files import write_reports
from grader.student.pacman.replay import record
from grader.student.watch.page import replay_page
from tests.fixtures.browser import launch
from tests.fixtures.page_samples import large_class, long_game

_LABS = Path(__file__).parent.parent / "labs"
_FRAMES = 200
_WAIT = "async (frames) => { while (frames--) await new Promise(requestAnimationFrame); }"


def browser_milliseconds(tab: Page, work: Callable[[], object], frames: int = 2) -> float:
    """CPU time of the page's main thread, for `work` and the frames after it."""
    session = tab.context.new_cdp_session(tab)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    work()
    tab.evaluate(_WAIT, frames)
    metrics = session.send("Performance.getMetrics")["metrics"]
    session.detach()
    return 1000 * next(float(metric["value"]) for metric in metrics if metric["name"] == "TaskDuration")


def cpu_seconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.process_time()
    work(*arguments)
    return time.process_time() - began


def measure_replay(tab: Page, folder: Path, label: str, *games: str) -> None:
    recording = record(games[0], games[1] if games[1:] else None)
    assert recording
    path = folder / "replay.html"
    path.write_text(replay_page(recording, label), encoding="utf-8")
    measure_playing(tab, path, f"{label}, {sum(map(len, games)) / 1000:,.0f} KB of text", speed=120)


def measure_lab(tab: Page, folder: Path, lab: str) -> None:
    """The model answer's first practice game, made as a student makes it."""
    path = folder / f"{lab}.html"
    command = [sys.executable, "p4.py", "1", "--page", str(path)]
    subprocess.run(command, cwd=_LABS / lab / "solutions", check=True, stdout=subprocess.DEVNULL)
    measure_playing(tab, path, lab, speed=8)  # any faster, and it could end before the frames are counted


def measure_playing(tab: Page, path: Path, label: str, speed: int) -> None:
    tab.goto(path.as_uri())
    tab.select_option("select", str(speed))
    playing = browser_milliseconds(tab, lambda: tab.dispatch_event("[data-do=play]", "click"), _FRAMES)
    print(f"{label}: {path.stat().st_size / 1000:.0f} KB page, {playing / _FRAMES:.1f} CPU ms a frame")


def measure_class(tab: Page, folder: Path, size: int) -> None:
    results = large_class(size)
    first, again = (cpu_seconds(write_reports, results, folder) for _ in range(2))
    tab.goto((folder / "index.html").as_uri())
    tab.evaluate(_WAIT, 2)
    sorting = browser_milliseconds(tab, lambda: tab.dispatch_event("[data-numbers]", "click"))
    print(
        f"{size} students: written in {first:.2f} CPU seconds and again in {again:.2f}; "
        f"sorted in {sorting:.0f} CPU ms"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        tab = launch(playwright).new_page()
        measure_replay(tab, Path(scratch), "One game of 5,000 turns", long_game(5000))
        measure_replay(tab, Path(scratch), "Two side by side", long_game(5000), long_game(5000, seed=1))
        measure_lab(tab, Path(scratch), "hidden_ghosts")
        for size in (200, 2000):
            measure_class(tab, Path(scratch, str(size)), size)


if __name__ == "__main__":
    main()
