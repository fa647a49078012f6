"""Each game, played to its end in Chromium."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from grader.lab.trying import model_answer
from tests.fixtures.browser import PHONE, fits_sideways
from tests.fixtures.page_samples import MARKUP
from tests.fixtures.playing import NIM, served

# The clock is stopped, and `tick` moves it on, so that no test depends on the machine's speed.
STOP_THE_CLOCK = """() => {
    const { steering } = playPage, step = steering.step.bind(steering);
    window.step = step;
    steering.step = () => {};
}"""
HURRY = "() => Object.assign(playPage, { tick: playPage.tick && 0.001, momentMs: 0, glides: false })"


@pytest.fixture
def play(chromium, desktop_tab, tmp_path):
    faults = []

    def note(error):
        faults.append(error)

    def open_game(lab, opponent=0, files=None, seed=1, **device):
        address = stack.enter_context(served(lab, tmp_path, files or model_answer(lab), seed))
        tab = stack.enter_context(chromium.new_page(**device)) if device else desktop_tab
        tab.set_viewport_size(PHONE["viewport"])  # a small board is quick to draw
        tab.on("pageerror", note)
        stack.callback(tab.goto, "about:blank")
        tab.goto(address)
        tab.evaluate(HURRY)
        if opponent:
            tab.select_option("#opponent", index=opponent)
        wait_for_a_turn(tab)
        return tab

    with ExitStack() as stack:
        yield open_game
    assert faults == []


def wait_for_a_turn(tab):
    """Returns whether the game goes on."""
    is_ready = "() => /^(Ready|Your turn)/.test(byId('say').textContent) || playPage.root.matches('.over')"
    tab.wait_for_function(is_ready, timeout=60_000)
    return not tab.locator("main.over").count()


def tick(tab):
    """Play one tick, and return the board in words."""
    tab.evaluate("step()")
    tab.wait_for_function("() => !playPage.steering.answered")
    return board(tab)


def board(tab):
    return tab.get_attribute(".board canvas", "aria-label")


def square(tab, row, column):
    return tab.get_by_label(f"row {row}, column {column}", exact=True)


def tally(tab):
    return dict(zip(*(tab.locator(f"#tally {tag}").all_text_contents() for tag in ("dt", "dd")), strict=True))


def test_snake_by_keyboard_with_its_tally_and_its_replay(play, tmp_path):
    tab = play("snake")
    tab.evaluate(STOP_THE_CLOCK)
    assert "A: green snake, row 5, column 7" in board(tab)  # and it heads W
    picture = "async () => (await new Promise(requestAnimationFrame), playPage.pane.board.canvas.toDataURL())"
    before = tab.evaluate(picture)
    tab.keyboard.press("ArrowUp")
    assert tab.evaluate(picture) != before, "the key shows in the screen's next frame, before any tick"
    tab.keyboard.press("d")  # backwards for now, so it waits for the turn
    assert "A: green snake, row 4, column 7" in tick(tab)
    assert "A: green snake, row 4, column 8" in tick(tab)
    assert "A: green snake, row 4, column 9" in tick(tab)
    tab.evaluate("playPage.steering.step = step; step()")
    assert not wait_for_a_turn(tab)
    assert (tab.text_content("#say"), tally(tab)) == ("You crashed", {"Won": "0", "Drawn": "0", "Lost": "1"})

    last_board = board(tab)
    with tab.expect_download() as saving:
        tab.get_by_text("Save replay").click()
    saving.value.save_as(saved := tmp_path / saving.value.suggested_filename)
    tab.keyboard.press("n")
    assert wait_for_a_turn(tab) and "row 5, column 7" in board(tab) and tally(tab)["Lost"] == "1"
    tab.goto(saved.as_uri())
    tab.get_by_label("End", exact=True).click()
    assert (tab.text_content("h1"), board(tab)) == (
        "Two-player snake: you against the dawdler",
        last_board,
    )


def test_a_pause_stops_the_clock(play):
    tab = play("fuzzy")
    tab.evaluate("() => { playPage.steering.togglePause(); playPage.steering.togglePause(); }")
    tab.wait_for_timeout(100)  # a hundred ticks
    assert (tab.text_content("#say"), tab.evaluate("playPage.asked.view")) == ("Paused", 0)
    tab.keyboard.press("Space")
    tab.wait_for_function("() => playPage.asked.view > 0")


def test_snake_by_touch_on_a_phone(play):
    tab = play("snake", **PHONE)
    tab.evaluate(STOP_THE_CLOCK)
    tab.get_by_label("Up").tap()
    assert "A: green snake, row 4, column 7" in tick(tab)
    box = tab.locator(".board").bounding_box()
    x, y = box["x"] + 0.2 * box["width"], box["y"] + 0.45 * box["height"]
    tab.touchscreen.tap(x, y)
    assert "A: green snake, row 4, column 6" in tick(tab)
    tab.mouse.move(x, y)
    tab.mouse.down()
    tab.mouse.move(x, y - 60)
    tab.mouse.up()
    assert "A: green snake, row 3, column 6" in tick(tab)
    assert fits_sideways(tab)


@pytest.mark.parametrize(
    ("lab", "opponent", "lives"), [("fuzzy", 1, ["2", "1"]), ("hidden-ghosts", 0, ["1"])]
)
def test_an_arcade_game_waits_before_each_life_and_tallies_its_score(play, set_lives, lab, opponent, lives):
    set_lives(lab, len(lives))
    tab = play(lab, opponent, seed=6)
    waited_with = []
    while wait_for_a_turn(tab):
        waited_with.append(tab.locator(".score data").all_text_contents()[1])
        tab.keyboard.press("Space")
    score = f"{int(tab.locator('.score data').first.text_content()):,}"
    assert (waited_with, tab.text_content("#say")) == (lives, f"No lives left: {score} points")
    assert tally(tab) == {"Games": "1", "Best": score, "Mean": score}


def test_geister_by_pointer_ends_with_the_guesses(play, small_corpus):
    tab = play("geister", opponent=8)
    one, other = tab.evaluate("playPage.picking.paths[0].cells")
    before = board(tab)
    for cell in (one, other):
        square(tab, *cell.split(",")).click()
    assert wait_for_a_turn(tab) and board(tab) != before and board(tab).count("red ghost") == 4
    tab.get_by_role("button", name="Start").click()
    while wait_for_a_turn(tab):
        tab.evaluate("['.open', '.onward'].forEach((kind) => document.querySelector(kind).click())")
    assert tab.text_content(".move").startswith("It guessed") and sum(map(int, tally(tab).values())) == 1
    expect(tab.locator(".note").first).to_contain_text("% bad")


def test_nim_by_keyboard(play):
    tab, cursor_row = play(NIM), 0
    while wait_for_a_turn(tab):  # take the whole of the first heap that is left
        row = int(tab.locator(".squares .open").first.get_attribute("value")[0])
        for key in ["ArrowLeft"] + ["ArrowDown"] * (row - cursor_row) + ["Enter"]:
            tab.keyboard.press(key)
        cursor_row = row
    assert (tab.text_content("#say"), tally(tab)["Won"]) == ("You win", "1")


def test_a_crash_is_shown_as_text(play):
    tab = play("snake", 4, {"p4.py": f"def choose_move(*given):\n    raise ValueError({MARKUP!r})\n"})
    expect(tab.locator("#fault")).to_contain_text(f"ValueError: {MARKUP}")
    assert (tab.text_content("#say"), tab.locator("#fault *").count()) == ("Your code stopped the game", 0)


def test_a_replay_is_saved_after_the_server_has_gone_on_or_stopped(chromium, tmp_path):
    with chromium.new_page() as tab:
        with served("snake", tmp_path, model_answer("snake"), 1) as address:
            tab.goto(address)
            tab.evaluate(HURRY)
            wait_for_a_turn(tab)
            tab.keyboard.press("ArrowLeft")
            tab.get_by_text("Save replay").wait_for()
            tab.evaluate("request('POST', 'start', { opponent: 0 })")  # as a second tab does
        with tab.expect_download() as saving:
            tab.get_by_text("Save replay").click()
        assert "you against the dawdler" in saving.value.path().read_text("utf-8")
        with tab.expect_popup() as opening:
            tab.get_by_text("Watch replay").click()
        opening.value.get_by_label("End", exact=True).click()


def test_a_replay_that_cannot_be_fetched_is_explained(play):
    tab = play("snake")
    tab.route("**/replay?*", lambda route: route.abort(), times=1)
    tab.keyboard.press("ArrowLeft")
    expect(tab.locator("#note")).to_contain_text("This game has no replay", timeout=30_000)
    assert not tab.get_by_text("Save replay").is_visible()


@pytest.mark.parametrize("lab", ["snake", "fuzzy", "hidden_ghosts"])
def test_start_is_on_a_phones_first_screen(play, lab):
    tab = play(lab, **PHONE)
    tab.set_viewport_size({"width": 360, "height": 640})
    expect(tab.locator("#pause")).to_be_in_viewport(ratio=1)
