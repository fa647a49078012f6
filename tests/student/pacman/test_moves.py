import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.pacman.game.rules import replay, seeded_game, transcript
from grader.student.core.finding import as_text
from grader.student.pacman.difference import first_difference
from grader.student.pacman.moves import check_moves
from tests.helpers import board, layouts

CORRIDOR = board("%%%%%%%%%", "%WX   P.%", "%%%%%%%%%")


def lines(moves):
    return "\n".join(f"{n}: {move[0]} moving {move[1:]}" for n, move in enumerate(moves.split(), 1))


@given(layouts())
def test_a_true_transcript_gives_its_moves_and_winner_back(layout):
    turns = seeded_game(layout, 100)
    checked = check_moves(layout, transcript(layout, turns))
    assert checked.moves == [turn.move for turn in turns]
    assert (checked.winner, checked.rule_break) == (turns[-1].after.winner, None)


@given(layouts(most_ghosts=2), st.lists(st.sampled_from(["E", "N", "S", "W", ""]), max_size=12))
def test_the_checker_accepts_only_what_the_rules_allow(layout, moves):
    order = "PWX"[: len(layout.ghosts) + 1] * 12
    checked = check_moves(layout, lines(" ".join(map("".join, zip(order, moves, strict=False)))))
    turns = list(replay(layout, checked.moves))
    assert all(turn.move in turn.before.moves() for turn in turns)
    assert checked.winner == (turns[-1].after.winner if turns else None)


@pytest.mark.parametrize(
    "text",
    [
        lines("PW W XE PE WE XE PE"),
        lines("PW XE PE WE XE PE"),
        lines("PW WStop XE PE WE XE PE"),
        lines("PW WNone XE PE WE XE PE WW"),
        lines("PW W XE PE WE XE PE").replace("\n", "\n%%%\nscore: -1"),
        "Pacman moves W\nGhost X moves East\nPac-Man moves east\nGhost W moved E\nX moving  E\nP moving: E",
    ],
)
def test_slips_of_format_do_not_spoil_a_win(text):
    checked = check_moves(CORRIDOR, text)
    assert (checked.winner, checked.rule_break) == ("Pacman", None)


@pytest.mark.parametrize(
    ("moves", "turn", "cause"),
    [
        ("PN", 1, "into a wall"),
        ("PStop", 1, "Nobody may wait"),
        ("PW WE", 2, "onto another ghost"),
        ("PW W PE", 3, "it was X's turn"),
        ("PW W X", 3, "Nobody may wait"),
        ("PW W XE PW WE XE PE", 7, "already caught"),
    ],
)
def test_a_broken_rule_is_placed_and_named(moves, turn, cause):
    checked = check_moves(CORRIDOR, lines(moves))
    assert checked.rule_break.turn == turn
    assert cause in f"{checked.rule_break.cause} {checked.rule_break.rule}"
    assert checked.winner != "Pacman"


@given(layouts(), st.data())
def test_any_change_to_a_transcript_is_explained_briefly(layout, data):
    expected = transcript(layout, seeded_game(layout, 20))
    cut = data.draw(st.integers(0, len(expected)))
    actual = expected[:cut] + data.draw(st.sampled_from(["?", "\n?", "\t", "é" * 999])) + expected[cut:]
    explanation = as_text(first_difference(expected, actual).explain())
    assert explanation.isascii()
    assert sum(line.startswith(">") for line in explanation.splitlines()) == 1
    assert len(explanation.splitlines()) <= len(layout.rows) + 8


@pytest.mark.parametrize(
    ("row", "moves", "is_lost"),
    [("%PW .%", [], True), ("%P W.%", [], False), ("%P W.%", ["E"], False), ("%P W.%", ["E", "W"], True)],
)
def test_a_game_is_lost_once_pacman_is_caught_or_cornered(row, moves, is_lost):
    layout = board("%%%%%%", row, "%%%%%%")
    assert check_moves(layout, moves).is_lost(layout) == is_lost
