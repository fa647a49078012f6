import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.pacman.rules import start
from grader.student.layout import LayoutError, parse_layout, read_layout
from tests.helpers import layouts

CLEAN = "seed: 8\n%%%%%\n%P.W%\n%%%%%"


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


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace("\n", "\r\n").encode() + b"\r\n",
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "  \n\n").encode(),
        CLEAN.replace("seed:", "Seed :").encode(),
    ],
)
def test_files_as_editors_save_them(tmp_path, data):
    (tmp_path / "1.prob").write_bytes(data)
    assert read_layout(str(tmp_path / "1.prob")).text == CLEAN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("%%%%%/%P.W%/%%%%%", "line 1: expected 'seed: N'"),
        ("seed: 1/%%%%%/% .W%/%%%%%", "no Pac-Man"),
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
