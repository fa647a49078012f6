"""How soon a key shows in `python -m grader play`, at the normal speed: python -m benchmarks.play"""

import tempfile
from pathlib import Path
from random import Random
from statistics import median

from playwright.sync_api import Page, sync_playwright

from grader.lab.trying import model_answer
from tests.fixtures.browser import launch
from tests.fixtures.playing import served

_PRESSES = 60
_GAMES = (("snake", 0), ("snake", 4), ("fuzzy", 1), ("hidden-ghosts", 1))  # each with its opponent's index
_KEYS = {"N": "ArrowUp", "S": "ArrowDown", "W": "ArrowLeft", "E": "ArrowRight"}

# From the key's event to the end of the first drawing that has its arrow, and of the first that has the turn.
_WATCH = """() => {
    const { steering } = playPage, drawOver = steering.drawOver.bind(steering);
    window.press = null;
    const note = ({ key, timeStamp }) => (press = { move: MOVE_KEYS[key.toLowerCase()], timeStamp });
    addEventListener("keydown", note, true);
    steering.drawOver = (pieces) => {
        drawOver(pieces);
        if (!press) return;
        const ticks = (performance.now() - press.timeStamp) / steering.tickMs;
        const hasTurned = pieces.find(({ name }) => name === steering.question?.piece)?.facing === press.move;
        if (hasTurned || steering.wishes.includes(press.move)) press.shown ??= ticks;
        if (hasTurned) press.turned ??= ticks;
    };
}"""
# A turn that is open now and, unless a bend is near, on the next tick too: in a maze, the way back.
_A_TURN = """() => {
    const { moves, ahead, piece } = playPage.steering.question, back = { N: "S", S: "N", E: "W", W: "E" };
    const { facing } = playPage.film.frames.get(playPage.film.turns).pieces[piece];
    const turns = moves.filter((move) => move !== ahead && move !== facing);
    return turns.includes(back[facing]) ? back[facing] : turns[Math.floor(Math.random() * turns.length)];
}"""


def time_one_press(tab: Page, rng: Random) -> dict[str, float]:
    """Press a key at a random moment. There is no `turned` if the way closed first."""
    if tab.locator("main.over").count():
        tab.click("#restart")
    tab.wait_for_function("() => playPage.steering.question || playPage.root.matches('.over')")
    tick = tab.evaluate(
        "() => (playPage.steering.question && playPage.steering.resume(), playPage.steering.tickMs)"
    )
    tab.wait_for_timeout(rng.uniform(0, tick))
    move = tab.evaluate(f"() => playPage.steering.running && ({_A_TURN})()")
    if not move:
        return {}
    tab.keyboard.press(_KEYS[move])
    tab.wait_for_timeout(2 * tick)
    return dict(tab.evaluate("() => (playPage.steering.running ? press : {})"))


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        tab = launch(playwright).new_page()
        for lab, opponent in _GAMES:
            with served(lab, Path(scratch, lab), model_answer(lab), seed=None) as address:
                tab.goto(address)
                tab.select_option("#opponent", index=opponent)
                tab.evaluate(_WATCH)
                rng = Random(0)
                presses = [time_one_press(tab, rng) for _ in range(_PRESSES)]
                print(f"{lab}, against {tab.input_value('#opponent')}:")
                for stage in ("shown", "turned"):
                    ticks = [press[stage] for press in presses if stage in press]
                    figures = f"median {median(ticks):.2f}, at most {max(ticks):.2f}"
                    print(f"  ticks until {stage}: {figures}, in {len(ticks)} presses")
                tab.goto("about:blank")


if __name__ == "__main__":
    main()
