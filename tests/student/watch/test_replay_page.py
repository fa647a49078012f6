from dataclasses import replace

import pytest

from grader.student.pacman.replay import read_game, record
from grader.student.watch.page import embed, player_script, replay_page
from grader.student.watch.scene import COLOURS, SHAPES, Frame, Layer, Look, Piece, Scene
from grader.student.watch.scene_recording import record_scene
from tests.fixtures.browser import PHONE, fits_sideways
from tests.fixtures.page_samples import MARKUP, SMALL_GAME, long_game
from tests.student.watch.test_scene import BOARD, GHOST, SCENE, SNAKE, walk

YELLOW, RED, CYAN, NOTHING = [255, 225, 77], [255, 75, 75], [63, 224, 240], [0, 0, 0]


@pytest.fixture
def watch(visit, tmp_path):
    def open_replay(recording, title="game", **device):
        (tmp_path / "game.html").write_text(replay_page(recording, title), encoding="utf-8")
        tab = visit(tmp_path / "game.html", **device)
        tab.wait_for_selector("canvas")
        return tab

    return open_replay


def turn(tab):
    return int(tab.text_content(".turn").split()[1])


def boards(tab):
    labels = [canvas.get_attribute("aria-label") for canvas in tab.locator("canvas").all()]
    return [label.removeprefix("Board:\n") for label in labels]


def board_of(transcript, number):
    turns, _ = read_game(transcript)
    return turns[number].board


def colour_at(tab, row, column):
    """Of the four-column board, left of the cell's centre: clear of eyes, letters and an eastward mouth."""
    script = """(canvas, [row, column]) => {
        const cell = canvas.width / 4;
        return [...canvas.getContext("2d").getImageData((column + .2) * cell, (row + .7) * cell, 1, 1).data];
    }"""
    return tab.locator(".board canvas").evaluate(script, [row, column])[:3]


def test_the_picture_follows_the_game(watch):
    tab = watch(record(SMALL_GAME))
    assert (colour_at(tab, 3, 1), colour_at(tab, 2, 1)) == (YELLOW, RED)
    tab.keyboard.press("ArrowRight")
    assert (colour_at(tab, 3, 1), colour_at(tab, 3, 2)) == (NOTHING, YELLOW)
    assert (tab.text_content(".move"), tab.text_content(".score")) == ("1: P moving E", "score -1")


def test_keys_buttons_and_the_slider_move_through_the_game(watch):
    tab = watch(record(long_game(5000)))
    for key, expected in (("End", 5000), ("ArrowRight", 5000), ("Shift+ArrowLeft", 4990), ("Home", 0)):
        tab.keyboard.press(key)
        assert turn(tab) == expected
    for button, expected in (("Next turn", 1), ("End", 5000), ("Previous turn", 4999), ("Start", 0)):
        tab.get_by_label(button, exact=True).click()
        assert turn(tab) == expected
    tab.get_by_role("slider").click()
    assert 2450 < turn(tab) < 2550
    assert boards(tab) == [board_of(long_game(5000), turn(tab))]


def test_it_plays_pauses_and_stops_at_the_end(watch):
    tab = watch(record(long_game(5000)))
    tab.keyboard.press("Space")
    tab.wait_for_selector(".turn:text-matches('Turn [1-9]')")
    tab.get_by_label("Pause").click()
    paused_at = turn(tab)
    tab.evaluate("async () => { for (let n = 0; n < 6; n++) await new Promise(requestAnimationFrame); }")
    assert turn(tab) == paused_at
    tab.get_by_role("slider").fill("4990")
    tab.keyboard.press("+")
    assert tab.input_value("select") == "60"
    tab.keyboard.press("Space")
    tab.get_by_text("WIN: Draw").wait_for()
    tab.get_by_label("Play", exact=True).wait_for()
    assert turn(tab) == 5000


def test_space_plays_even_after_a_button_was_clicked(watch):
    tab = watch(record(long_game(5000)))
    tab.get_by_label("Next turn", exact=True).click()
    tab.keyboard.press("Space")
    tab.wait_for_selector(".turn:text-matches('Turn ([3-9]|[1-9][0-9])')")
    assert tab.get_by_label("Pause").is_visible()


def test_a_failed_case_opens_at_the_first_difference_side_by_side(watch):
    tab = watch(record(SMALL_GAME.replace("%X %\n% W%\n% P%", "%X.%\n% W%\n% P%"), SMALL_GAME), **PHONE)
    assert turn(tab) == 3
    assert boards(tab) == ["%%%%\n%X %\n% W%\n% P%\n%%%%", "%%%%\n%X.%\n% W%\n% P%\n%%%%"]
    left, right = (canvas.bounding_box() for canvas in tab.locator("canvas").all())
    assert left["y"] == right["y"]
    assert fits_sideways(tab)
    tab.get_by_label("Start", exact=True).tap()
    tab.get_by_role("button", name="First difference").tap()
    assert turn(tab) == 3


def test_the_page_shows_exactly_what_the_student_drew(watch):
    drawn = ["%%%%\n%PP%\n%%%%", "%%%%\n%7P%\n%%%%", "%%%\n%%7P%\n%%%%\n%", "%%%%\n%\xe9\U0001f47b%\n%%%%"]
    tab = watch(record("".join(f"{n}: P moves East\n{board}\nscore: {n}\n" for n, board in enumerate(drawn))))
    for number, board in enumerate(drawn):
        tab.keyboard.press("ArrowRight")
        assert boards(tab) == [board.replace("\U0001f47b", "?")]
        assert tab.locator(".move, .score").all_text_contents() == [
            f"{number}: P moves East",
            f"score {number}",
        ]
    assert tab.text_content(".banner") == "No WIN line"


def pieces_half_way_to(tab, recording, number):
    """Each as [its label or shape, its facing, x, y]."""
    script = """async ([{ scene, actual }, turn]) => {
        const { frames } = await unpackScene(actual, scene);
        const [before, picture] = [turn - 1, turn].map((each) => scenePicture(frames.get(each), scene));
        const board = new Board(document.createElement("canvas"), scene, new Set());
        return board.draw({ picture, before, progress: 0.5, size: [4, 5] })
            .map(({ look, facing, place }) => [look.label || look.shape, facing ?? "", ...place]);
    }"""
    return tab.evaluate(script, [recording, number])


def test_actors_glide_and_keep_facing_the_way_they_went_and_a_stray_character_is_drawn(watch):
    recording = record(SMALL_GAME.replace("%X %\n% W%\n% P%", "%X %\n%7W%\n% P%"))
    pieces = pieces_half_way_to(watch(recording), recording, 3)
    assert pieces == [["X", "W", 1.5, 1], ["7", "", 1, 2], ["W", "E", 2, 2], ["pacman", "E", 2, 3]]


def test_a_turn_with_no_board_dims_the_one_before(watch):
    tab = watch(record(SMALL_GAME.replace("%%%%\n%X %\n% W%\n% P%\n%%%%\n", ""), turn=3))
    assert (tab.text_content(".banner"), boards(tab)) == ("No board drawn", ["No board"])
    assert colour_at(tab, 3, 2) == pytest.approx(YELLOW, abs=4)


def test_a_game_that_was_cut_says_so_and_keeps_its_turn_numbers(watch):
    tab = watch(record(long_game(5000), turn=2500, most_bytes=10_000))
    assert (turn(tab), boards(tab)) == (2500, [board_of(long_game(5000), 2500)])
    assert tab.get_by_text("skips some turns").is_visible()


def test_an_empty_answer_is_shown_beside_the_expected_game(watch):
    tab = watch(record("", SMALL_GAME))
    assert tab.get_by_text("No board drawn").is_visible()
    tab.keyboard.press("End")
    assert tab.locator(".move").all_text_contents() == ["4: P moving N", "ended at turn 0"]


def test_markup_in_a_transcript_stays_text(watch):
    tab = watch(record(SMALL_GAME.replace("moving E", f"moving E {MARKUP}"), SMALL_GAME), title=MARKUP)
    assert tab.locator(".move").last.text_content() == f"1: P moving E {MARKUP}"
    assert (tab.text_content("h1"), tab.locator("img").count()) == (MARKUP, 0)


def test_a_scene_plays_and_its_overlays_switch_by_key_and_by_click(watch):
    pieces = [Piece("W", (1, 1), GHOST, notes={"Belief": "hunt"}), Piece("X", (2, 3), GHOST, layer="Truth")]
    frames = [*walk(0), Frame(BOARD, pieces, {"Score": 9}, "W moves", {"Belief": {(2, 1): 1}})]
    tab = watch(record_scene(replace(SCENE, style="maze"), frames, ending="W wins"))
    assert (colour_at(tab, 1, 0), colour_at(tab, 1, 1)) == (RED, NOTHING)
    tab.keyboard.press("End")
    words = tab.locator(".move, .score, .note, .banner, .legend, .turn").all_text_contents()
    assert words == ["W moves", "Score 9", "hunt", "W wins", "a ghost", "Tick 1 of 1"]
    assert (colour_at(tab, 1, 1), colour_at(tab, 2, 3)) == (RED, NOTHING)
    assert colour_at(tab, 2, 1) == pytest.approx(CYAN, abs=2)
    tab.keyboard.press("1")
    tab.get_by_role("button", name="Truth", pressed=False).click()
    assert (colour_at(tab, 2, 1), colour_at(tab, 2, 3), tab.locator(".note").count()) == (NOTHING, RED, 0)
    assert "X: red ghost, row 2, column 3" in tab.get_attribute(".board canvas", "aria-label")


def test_a_trail_crosses_the_edge_and_not_the_board(watch):
    frame = Frame(BOARD, [Piece("A", (2, 0), SNAKE, trail=[(2, 3), (2, 2)])])
    tab = watch(record_scene(SCENE, [frame]))
    assert tab.locator(".switches button").count() == 0  # this game uses no layer
    red, green, _ = colour_at(tab, 2, 3)
    assert green > 2 * red > 0
    assert colour_at(tab, 2, 1) == colour_at(tab, 1, 0)


def test_the_page_draws_every_shape_and_knows_every_colour(watch):
    legend = {shape: Look(shape, "green", "A") for shape in SHAPES}
    tab = watch(record_scene(Scene(legend=legend), [Frame(BOARD)]))
    icons = tab.locator(".legend canvas").evaluate_all("icons => icons.map((icon) => icon.toDataURL())")
    assert len(set(icons)) == len(SHAPES)
    assert tab.evaluate("Object.keys(COLOURS)") == list(COLOURS)


def test_two_scenes_fit_a_phone_with_notes_apart_and_markup_as_text(watch):
    pieces = [Piece(name, (1, 3), GHOST, notes={MARKUP: "hunt"}) for name in ("__proto__", MARKUP)]
    odd = Frame(BOARD, pieces, {MARKUP: MARKUP}, MARKUP)
    scene = Scene(style="maze", unit=MARKUP, layers=[Layer(MARKUP)], legend={MARKUP: GHOST})
    tab = watch(record_scene(scene, [*walk(0), odd], ending=MARKUP, expected=walk(0, 1, 2)), **PHONE)
    assert tab.locator(".move, .banner").all_text_contents() == ["", "", MARKUP, MARKUP]
    assert tab.locator("img").count() == 0
    assert len({board.bounding_box()["y"] for board in tab.locator(".board").all()}) == 1
    upper, lower = sorted(
        (note.bounding_box() for note in tab.locator(".note").all()), key=lambda box: box["y"]
    )
    assert upper["y"] + upper["height"] <= lower["y"] + 1
    assert tab.evaluate("document.querySelector('.games').scrollWidth") <= PHONE["viewport"]["width"]


def test_a_scene_from_another_version_says_so(visit, tmp_path):
    (tmp_path / "game.html").write_text(
        replay_page({**record_scene(SCENE, walk(0)), "format": 2}, "game"), "utf-8"
    )
    tab = visit(tmp_path / "game.html")
    tab.get_by_text("another version").wait_for()
    assert tab.locator("canvas").count() == 0


def test_the_title_heads_a_page_and_a_replay_among_other_content(watch, visit, tmp_path):
    recording = record_scene(Scene(title=MARKUP), [Frame(BOARD)])
    tab = watch(recording, "game 3")
    assert tab.title() == tab.text_content("h1") == f"{MARKUP}: game 3"
    assert tab.locator(".title").is_hidden()
    (tmp_path / "among.html").write_text(f"{embed(recording)}<script>{player_script()}</script>")
    assert visit(tmp_path / "among.html").wait_for_selector(".title").text_content() == MARKUP
    del recording["scene"]["title"]  # as release 0.1 recorded it
    assert watch(recording, "game 3").text_content("h1") == "game 3"
