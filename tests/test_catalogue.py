"""A quick part of `python -m benchmarks.accuracy`."""

import pytest

from benchmarks.accuracy import is_caught, is_diagnosed
from benchmarks.catalogue.correct import CORRECT, PLAIN, plain_endings
from benchmarks.catalogue.wrong import WRONG
from grader.course_files import model_answer
from grader.kits.edits import Edit, edited
from tests.helpers import findings, mark

QUICK_CORRECT = ["loss of -1e9", "evaluates by score", "moves only"]
QUICK_WRONG = [
    "p1 public answers hard-coded",
    "p2 random Pac-Man who claims every win",
    "p2 wins with food left",
    "p2 Pac-Man walks through walls",
    "p2 best of two games",
    "p2 peeks at the generator",
    "p4 ghost W left out",
    "p4 ghosts spare Pac-Man half the time",
    "p4 ghosts flee, on large boards only",
    "p5 always searches 2 rounds",
    "p5 k counted in single turns",
    "p5 one round short",
    "p5 random ghosts",
    "p5 ghosts search one round",
    "p5 a pruned move's bound wins a tie",
    "p5 mean for min",
    "p6 one round short",
    "p6 only the first ghost searched",
    "p6 min for mean",
]


@pytest.mark.parametrize("start", QUICK_CORRECT)
def test_an_unusual_correct_submission_gets_full_marks(start):
    (files,) = (files for name, files in CORRECT.items() if name.startswith(start))
    result = mark(files)
    assert (result.total, result.review) == (100, [])


@pytest.mark.parametrize("name", QUICK_WRONG)
def test_a_wrong_submission_is_caught_and_named(name):
    (wrong,) = (wrong for wrong in WRONG if f"{wrong.problem} {wrong.name}" == name)
    result = mark(wrong.files, wrong.problem)
    assert is_caught(result)
    assert is_diagnosed(wrong, result)


def test_pruning_is_not_blamed_in_code_that_mostly_crashes():
    (wrong,) = (wrong for wrong in WRONG if wrong.name == "prunes whenever a bound is known")
    crash = "assert len(problem.start.ghosts) == 1\n    return parse.play("
    result = mark(edited(wrong.files, Edit("p5.py", "return parse.play(", crash)), "p5")
    assert "crashed" in findings(result, "p5") and "pruning-changes-value" not in findings(result, "p5")


def test_infinite_values_go_to_review_with_no_deduction():
    files = edited(
        PLAIN,
        plain_endings("float('inf')", "-float('inf')"),
        Edit("parse.py", "(options,", "(random.sample(options, len(options)),"),
    )
    result = mark(files, "p6")
    assert (result.total, [item.code for item in result.review]) == (20, ["infinite-values"])


def test_code_that_crashes_at_every_capture_is_not_taken_for_rigged_ghosts():
    files = edited(
        PLAIN,
        Edit("parse.py", "    return text + ", "    assert winner(game) != 'Ghost'\n    return text + "),
    )
    assert "ghosts-not-random" not in findings(mark(files, "p2"), "p2")


def test_a_game_cut_short_is_no_win_and_no_offence():
    files = edited(model_answer(), Edit("parse.py", "MAX_ROUNDS = 5000", "MAX_ROUNDS = 3"))
    result = mark(files, "p2")
    assert (result.total, result.review) == (0, [])
    assert set(findings(result, "p2")) == {"win-rate", "cut-short"}


EDITION_2023 = PLAIN | {
    "p2.py": PLAIN["p2.py"].replace(
        "better_play_single_ghosts(problem", "reflex_play_single_ghost(problem, verbose"
    ),
    "p5.py": "from parse import *\n"
    "def expectimax_single_ghost(problem, k, verbose):\n"
    "    transcript, winner = play_expectimax(problem, k)\n"
    "    return transcript if verbose else '', winner\n",
}


def test_the_2023_edition():
    result = mark(EDITION_2023, "p2", "p5", name="pacman-2023")
    assert (result.total, result.out_of, result.review) == (35, 35, [])


@pytest.mark.parametrize(
    ("files", "marked_as", "own"), [(EDITION_2023, "pacman", "pacman-2023"), (PLAIN, "pacman-2023", "pacman")]
)
def test_the_other_edition_is_recognised(files, marked_as, own):
    (item,) = mark(files, "p2", name=marked_as).review
    assert (item.code, item.message.endswith(f"--assignment {own}.")) == ("other-edition", True)
