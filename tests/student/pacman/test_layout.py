import contextlib
import cProfile

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from grader.marking.errors import SetupError
from grader.pacman.cases import load_exact_cases
from grader.pacman.game.rules import start
from grader.student.core.finding import as_text
from grader.student.pacman.difference import first_difference
from grader.student.pacman.layout import LayoutError, parse_layout
from grader.student.pacman.variant import CLASSIC
from grader.student.text import decode_text
from tests.helpers import ROOT, layouts

CLEAN = "seed: 8\n%%%%%\n%P.W%\n%%%%%"
SOLUTION = (ROOT / "test_cases" / "p3" / "1.sol").read_text()


@given(layouts())
def test_parsing_then_drawing_gives_the_board_back(layout):
    again = parse_layout(layout.text)
    assert f"seed: {again.seed}\n{start(again).draw()}" == layout.text


@given(st.lists(st.text("%%%PWX. \t?", max_size=6), max_size=5))
def test_any_board_is_playable_or_refused(rows):
    try:
        layout = parse_layout("\n".join(["seed: 1", *rows]))
    except LayoutError as error:
        assert str(error).startswith("layout")
    else:
        assert start(layout).moves()


@given(st.binary(max_size=40), st.integers(0, len(CLEAN)))
def test_any_bytes_in_a_layout_are_read_or_refused(junk, position):
    data = CLEAN.encode()
    with contextlib.suppress(LayoutError):
        layout = parse_layout(decode_text(data[:position] + junk + data[position:]))
        assert parse_layout(layout.text).rows == layout.rows


@given(st.binary(max_size=40), st.integers(0, len(SOLUTION)), st.integers(0, 60))
@example(b"", 0, len(SOLUTION))
def test_any_bytes_in_a_transcript_are_the_same_game_or_a_difference_that_is_shown(junk, position, cut):
    data = SOLUTION.encode()
    text = CLASSIC.tidy(decode_text(data[:position] + junk + data[position + cut :]))
    assert CLASSIC.tidy(text) == text
    assert text == SOLUTION or as_text(first_difference(SOLUTION, text).explain()).isascii()


@pytest.mark.parametrize(
    "read",
    [
        lambda n: parse_layout("seed: 1\n%%%%%\n%P.W%" + "\n%. .%" * n + "\n%%%%%"),
        lambda n: parse_layout("\n".join(["seed: 1", "%" * (n + 4), f"%PW{'.' * n}%", "%" * (n + 4)])),
        lambda n: first_difference(SOLUTION, CLASSIC.tidy(SOLUTION + "\n1: W moving\n" * n)).explain(),
    ],
    ids=["tall layout", "wide layout", "long transcript"],
)
def test_work_grows_linearly_with_size(read):
    def function_calls(size):
        with cProfile.Profile() as profile:
            read(size)
        return sum(entry.callcount for entry in profile.getstats())

    assert function_calls(1000) <= 10.5 * function_calls(100)


SAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode() + b"\r\n",
    "CRLF converted twice": lambda text: text.replace("\n", "\r\r\n").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 without a BOM": lambda text: text.encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "blank lines and trailing spaces": lambda text: f"\n{text}".replace("\n", " \t\n\n").encode(),
    "trailing spaces removed": lambda text: text.replace(" \n", "\n").encode(),
    "end-of-file mark": lambda text: text.encode() + b"\r\n\x1a",
    "Seed :": lambda text: text.replace("seed:", "Seed :").encode(),
    "full-width colon": lambda text: text.replace("seed: ", "seed\uff1a").encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_cases_as_editors_save_them(tmp_path, way):
    original = ROOT / "test_cases" / "p3"
    stuck_ghost = min(
        (p for p in original.glob("*.sol") if "moving \n" in p.read_text()), key=lambda p: p.name
    )
    (tmp_path / "p3").mkdir()
    for path in (stuck_ghost, stuck_ghost.with_suffix(".prob")):
        (tmp_path / "p3" / path.name).write_bytes(SAVED[way](path.read_text()))
    (case,) = load_exact_cases(tmp_path, "p3", 4).values()
    assert case.expected == stuck_ghost.read_text()


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (None, "p1 does not exist"),
        ({"notes.txt": "", "._1.prob": ""}, "p1 holds no file such as 1.prob"),
        ({"1.prob": CLEAN, "2.prob.txt": CLEAN}, "2.prob.txt would not be used"),
        ({"01.prob": CLEAN}, "01.prob would not be used"),
        ({"1.prob": CLEAN}, "1.sol is missing"),
        ({"1.prob": CLEAN, "1.sol": "seed: 8"}, "1.sol is not the game that the rules give"),
        (
            {"1.prob": "/seed: 1/%%%%%%%%%/%P %W %.%/%%%%%%%%%"},
            "1.prob, line 2, column 1: .* is not over after",
        ),
        ({"1.prob": "seed: -1/%%%%%/%P.W%/%%%%%"}, "1.prob, line 1, column 1: 'seed: -1' means unseeded"),
        (
            {"1.prob": "seed: 1//%%%%%%/%P.WX%/%%%%%%"},
            "1.prob, line 4, column 5: p1 is played against one ghost",
        ),
    ],
)
def test_a_faulty_case_folder_is_refused(tmp_path, files, message):
    for name, text in (files or {}).items():
        (tmp_path / "p1").mkdir(exist_ok=True)
        (tmp_path / "p1" / name).write_text(text.replace("/", "\n"))
    with pytest.raises(SetupError, match=message):
        load_exact_cases(tmp_path, "p1", 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("/seed: 1/", "line 2, column 1: no board"),
        ("%%%%%/%P.W%/%%%%%", "line 1, column 1: expected 'seed: N'"),
        ("seed: 1/%%%%%/% .W%/%%%%%", "line 2, column 1: .* no Pac-Man"),
        ("seed: 1/%%%%%/%P W%/%%%%%", "no food"),
        ("seed: 1/%%%%%/%P. %/%%%%%", "no ghost"),
        ("seed: 1/%%%%%%/%P.WP%/%%%%%%", "line 3, column 5: a second P"),
        ("seed: 1/%%%%%%/%P.Wo%/%%%%%%", "line 3, column 5: unknown character 'o'"),
        ("seed: 1/%%%%%%/%P.WY%/%%%%%%", "line 3, column 5: ghost Y without ghost X"),
        ("seed: 1/%% %%/%P.W%/%%%%%", "line 2, column 3: a hole in the outer wall"),
        ("seed: 1/%%%%%%/%P%.W%/%%%%%%", "line 3, column 2: Pac-Man is walled in"),
    ],
)
def test_an_unplayable_layout_is_refused_with_its_place(text, message):
    with pytest.raises(LayoutError, match=message):
        parse_layout(text.replace("/", "\n"))
