import json
import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.student.watch.command import show_scene
from grader.student.watch.scene import COLOURS, SHAPES, Frame, Layer, Look, Piece, Scene
from grader.student.watch.scene_recording import compare, read_frames, record_scene
from tests.helpers import ROOT

GHOST, SNAKE = Look("ghost", "red", "W"), Look("snake", "green", "A")
SCENE = Scene(
    {"%": Look("wall", "blue"), ".": Look("dot")},
    wraps=True,
    unit="tick",
    layers=[Layer("Belief", "cyan"), Layer("Truth", shown=False)],
    legend={"a ghost": GHOST},
)
BOARD = ["%%%%", "   .", "    "]


def walk(*columns, **more):
    """A ghost on the middle row of BOARD."""
    return [
        Frame(BOARD, [Piece("W", (1, column), GHOST)], {"Score": tick}, **more)
        for tick, column in enumerate(columns)
    ]


names = st.sampled_from(["W", "__proto__", "1", "\xe9</script>"])
cells = st.tuples(st.integers(0, 2), st.integers(0, 3))
layers = st.sampled_from(["Belief", "Truth"])
looks = st.builds(Look, st.sampled_from(list(SHAPES)), st.sampled_from(list(COLOURS)))
pieces = st.builds(
    Piece,
    *(names, cells, looks, st.sampled_from(["", "N"]), st.lists(cells, max_size=2).map(tuple), st.booleans()),
    *(st.dictionaries(layers, names), st.just("") | layers),
)
shadings = st.sets(cells, min_size=1) | st.dictionaries(cells, st.sampled_from([1, 1 / 2, 1 / 128]))
frames = st.builds(
    Frame,
    st.lists(st.text("%. ", min_size=4, max_size=5), min_size=3, max_size=4),
    st.lists(pieces, max_size=3, unique_by=lambda piece: piece.name),
    st.dictionaries(names, names),
    st.text(max_size=3),
    st.dictionaries(layers, shadings),
)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(frames, min_size=1, max_size=4))
def test_frames_come_back_as_they_went_in(game):
    stored = json.loads(json.dumps(record_scene(SCENE, game)))
    assert read_frames(stored) == dict(enumerate(game))


def test_what_does_not_change_is_not_stored_again():
    rng = random.Random(0)
    noise = Frame(["".join(rng.choices("%. ", k=250)) for _ in range(250)])  # more than zlib looks back
    once, often = (len(json.dumps(record_scene(SCENE, [noise] * n))) for n in (1, 20))
    assert often < once + 100


def test_heat_is_rounded_and_what_cannot_be_drawn_is_left_out():
    heat = {(0, 0): 0.3, (0, 1): math.inf, (0, 2): 1e-9, (0, 3): math.nan, (1, 0): -1, (1, 4): 1, (-1, 0): 1}
    recording = record_scene(SCENE, walk(0, shading={"Belief": heat}))
    assert read_frames(recording)[0].shading == {"Belief": {(0, 0): 0.25, (0, 1): 1}}


@pytest.mark.parametrize(
    ("yours", "ending", "turn", "expected", "actual"),
    [
        (walk(0, 1, 0), "", 2, "W at (1, 2)", "W at (1, 0)"),
        (walk(0, 1), "", 2, "W at (1, 2)", "the game is over"),
        (walk(0, 1, 2), "W wins", 2, "the game goes on", "W wins"),
        (walk(0, 1, 2, shading={"Belief": {(2, 2): 0.3}}), "", 0, "nothing", "Belief at (2, 2): about 25%"),
        ([*walk(0), walk(1)[0]], "", 1, "Score 1", "Score 0"),
    ],
)
def test_the_first_difference_is_found_and_put_in_words(yours, ending, turn, expected, actual):
    recording = record_scene(SCENE, yours, ending=ending, expected=walk(0, 1, 2))
    headline = f"The pictures first differ at tick {turn}."
    assert recording["turn"] == turn
    assert recording["difference"] == {"headline": headline, "expected": expected, "actual": actual}
    assert compare(record_scene(SCENE, walk(0, 1, 2)), record_scene(SCENE, yours, ending=ending)) == recording


def test_equal_games_are_kept_once():
    assert record_scene(SCENE, walk(0, 1), expected=walk(0, 1)) == record_scene(SCENE, walk(0, 1))


@pytest.mark.parametrize(("turn", "kept"), [(0, 0), (150, 150), (None, 299)])
def test_a_game_too_large_keeps_its_start_its_end_and_the_turn_of_interest(turn, kept):
    game = walk(*random.Random(0).choices(range(4), k=300))
    recording = record_scene(SCENE, game, turn=turn, most_bytes=600)
    assert len(recording["actual"]["frames"]) <= 600
    assert 5 < len(read_frames(recording)) < 300
    assert {0, kept, 299} <= set(read_frames(recording))
    assert all(frame.status == {"Score": str(tick)} for tick, frame in read_frames(recording).items())
    assert compare(record_scene(SCENE, walk(3)), recording) == recording


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Look("gost"), "no shape 'gost'. The choices are: wall,"),
        (lambda: Look("ghost", "#f00"), "no colour '#f00'"),
        (lambda: Scene({"%%": GHOST}), "A tile is one character"),
        (lambda: Scene({"W": GHOST}, movers="WX"), "no tile 'X'"),
        (lambda: record_scene(SCENE, []), "at least one frame"),
        (lambda: record_scene(SCENE, [Frame("%%\n%%")]), "one for each row"),
        (lambda: record_scene(SCENE, walk(0, 4)), "Frame 1: W is at row 1, column 4, off a board of 3 rows"),
        (lambda: record_scene(SCENE, walk(0, shading={"Sight": []})), "no layer 'Sight'"),
        (lambda: record_scene(SCENE, [Frame(BOARD, [Piece("W", (0, 0), GHOST)] * 2)]), "Two pieces .* 'W'"),
        (lambda: record_scene(SCENE, [Frame(BOARD, [Piece("W", (0, 0), GHOST, "up")])]), "no facing 'up'"),
    ],
)
def test_an_authors_slip_is_named(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


def test_the_terminal_shows_the_layers_that_are_on_and_no_control_character(capsys):
    snake = Piece("A", (2, 0), SNAKE, trail=[(2, 3)], notes={"Belief": "hunt", "Truth": "secret"})
    hidden = Piece("W", (1, 0), GHOST, layer="Truth")
    frame = Frame(BOARD, [snake, hidden], {"Score": 5}, "go\x1b[2J", {"Belief": {(1, 1): 0.5}})
    show_scene(record_scene(SCENE, [frame], ending="A wins"), "game")
    board = ["%" * 12, ".  :  .  .", "A  .  .  a"]
    assert capsys.readouterr().out.splitlines() == [
        "tick 0",
        "go?[2J",
        *board,
        "Score 5",
        "A hunt",
        "A wins",
        "",
    ]


def test_the_terminal_stops_at_the_first_difference(capsys):
    show_scene(record_scene(SCENE, walk(0, 3, 2), expected=walk(0, 1, 2)), "game")
    shown = " ".join(capsys.readouterr().out.split())
    assert "expected tick 1 yours tick 1 %%%%%%%%%%%% %%%%%%%%%%%% . W . . . . . W" in shown
    assert shown.endswith("differ at tick 1. expected W at (1, 1) yours W at (1, 3)")
    assert "tick 2" not in shown


def test_the_terminal_skips_the_turns_that_were_cut(capsys):
    recording = record_scene(
        SCENE, walk(*random.Random(0).choices(range(4), k=300)), turn=150, most_bytes=600
    )
    show_scene(recording, "game")
    shown = [line for line in capsys.readouterr().out.splitlines() if line.startswith("tick")]
    assert shown == [f"tick {tick}" for tick in read_frames(recording)]


def test_the_manuals_example_runs_and_its_vocabulary_is_whole(tmp_path, monkeypatch):
    manual = (ROOT / "docs/labs.md").read_text(encoding="utf-8").partition("### Replays")[2]
    monkeypatch.chdir(tmp_path)
    exec(manual.split("```python")[1].split("```")[0], {})
    assert "Caught" in (tmp_path / "chase.html").read_text(encoding="utf-8")
    assert [name for name in (*SHAPES, *COLOURS) if f"`{name}`" not in manual] == []


def test_the_terminal_gives_the_title_and_the_legend_once(capsys):
    scene = Scene(legend={"a ghost": GHOST, "its scent": Look("square")}, title="A haunting")
    show_scene(record_scene(scene, [Frame(BOARD, [Piece("W", (1, 0), GHOST)])] * 2), "game 3")
    lines = capsys.readouterr().out.split("\n")
    assert lines[:3] == ["A haunting: game 3", f"{GHOST.label} a ghost", "turn 0"]
    assert lines.count(lines[0]) == 1
