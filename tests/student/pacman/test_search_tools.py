"""The ladder, `show` and `tree`, run as a student would on searches from the catalogue."""

import json
import re
from dataclasses import fields

import pytest

from grader.__main__ import main
from grader.kits.sources import Edit, edited, write_submission
from grader.marking.results import Explanation, ProblemResult, StudentResult
from grader.student.pacman.moves import check_moves
from grader.student.tutor.ladder import STEPS, step_of
from grader.student.tutor.plan import pacman_kit
from tests.fixtures.browser import PHONE, fits_sideways
from tests.fixtures.catalogue.correct import MODEL, PLAIN, TEXTBOOK
from tests.fixtures.catalogue.wrong import WRONG
from tests.helpers import ROOT


def wrong(problem, name):
    return next(each.files for each in WRONG if (each.problem, each.name) == (problem, name))


def plain(old, new):
    return edited(PLAIN, Edit("parse.py", old, new))


@pytest.fixture
def grader(tmp_path, monkeypatch, capsys):
    """Runs a command in a folder of these files. Returns its exit status and all that it printed."""
    monkeypatch.chdir(tmp_path)

    def run(files, command):
        write_submission(tmp_path, files)
        try:
            status = main(command.split())
        except SystemExit as stop:
            status = stop.code
        return status, "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize("problem", pacman_kit().plan.problems[4:], ids=lambda problem: problem.id)
def test_every_step_has_positions_whose_stored_lines_end_the_game_legally(problem):
    ladder = problem.checks[0]
    assert list(dict.fromkeys(map(step_of, ladder.probes))) == list(STEPS[ladder.search])
    assert len({probe.name for probe in ladder.probes}) == len(ladder.probes)
    for probe in ladder.probes:
        for decision in probe.decisions:
            for line in (prospect.line for prospect in decision.prospects if prospect.line):
                game = check_moves(probe.layout, [*decision.moves, *line])
                assert (probe.name, game.rule_break, bool(game.winner)) == (probe.name, None, True)


@pytest.mark.slow
def test_check_leads_with_the_first_fault_and_ends_with_a_command_that_shows_it(grader):
    files = wrong("p5", "a stuck ghost's turn is worth infinity")
    _, printed = grader(files, "check p5")
    assert re.match(r"p5: .*\n.*a stuck ghost is handled wrongly\.", printed)
    assert re.search(r"^ *> 5\. a stuck ghost", printed, re.M)
    assert printed.count("X cannot move here") == 1
    _, drawn = grader(files, re.findall("python -m grader (.*)", printed)[-1])
    assert re.search(r"^ +Ghost W: W. +\S+ +FAULT: A stuck ghost is handled wrongly", drawn, re.M)
    assert "p5.py, line 44:" in printed and "p5.py, line 44:" in drawn


@pytest.mark.slow
def test_a_crash_is_the_first_thing_to_mend_and_is_told_once(grader):
    _, printed = grader(plain('    name = game["order"][index]\n', "    name = game[index]\n"), "check p6")
    assert re.search(r"KeyError: 0\n.*game\[index\]", printed)
    assert printed.count("KeyError") == 1


def test_show_gives_the_board_each_moves_prospect_and_the_losing_line(grader, visit, tmp_path):
    _, printed = grader(wrong("p5", "reflex player, no search"), "show p5 2.1 --page replay.html")
    expected = """\
%%%%%%%%
%.  P.W%
%%%%%%%%
Pac-Man moved E, which is wrong. Within 1 round, each legal move leads to this:
  P W    ok       the game goes on
> P E    wrong    Pac-Man is caught, whatever he does
How E can lose:
1: P moving E    2: W moving W
%%%%%%%%         %%%%%%%%
%.   PW%         %.   W %
"""
    assert expected in printed
    tab = visit(tmp_path / "replay.html", **PHONE)
    tab.get_by_label("End", exact=True).tap()
    assert (tab.text_content(".move"), fits_sideways(tab)) == ("2: W moving W", True)


@pytest.mark.slow
def test_a_right_search_is_drawn_with_its_own_values_and_no_fault(grader):
    status, printed = grader(TEXTBOOK, "tree p6 2.1")
    assert re.search(r"^Pac-Man: E. +-10000\n +Ghost W: W. +-10000 +Pac-Man is caught$", printed, re.M)
    assert (status, "no faults" in printed, "FAULT" in printed) == (0, True, False)


@pytest.mark.slow
def test_the_manuals_tree_is_what_is_printed(grader):
    manual = (ROOT / "docs/students.md").read_text("utf-8")
    tree = re.search(r"^Move +Your value.*?(?=```)", manual, re.M | re.S)[0]
    assert tree in grader(wrong("p6", "one round short"), "tree p6")[1]


def test_code_that_does_not_search_gets_no_tree(grader):
    status, printed = grader(wrong("p6", "reflex player, no search"), "tree p6")
    assert (status, "cannot draw" in printed) == (1, True)


@pytest.mark.slow
def test_the_page_opens_at_the_faulty_step_on_a_phone_and_the_students_text_stays_text(
    grader, visit, tmp_path
):
    files = edited(
        wrong("p6", "min for mean"), Edit("p6.py", "else min(values)", "else min(values)  # <img a>")
    )
    grader(files, "tree p6 --page tree.html")
    tab = visit(tmp_path / "tree.html", **PHONE)
    assert "FAULT: The minimum is taken" in tab.locator(".fault > summary").inner_text()
    assert (
        tab.locator(".fault > pre").is_visible()
        and tab.locator(".fault > details > summary").first.is_visible()
    )
    assert not tab.locator("details:not([open]) > pre").first.is_visible()
    tab.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert "# <img a>" in tab.inner_text("body")
    assert fits_sideways(tab)


@pytest.mark.slow
def test_a_game_that_broke_a_rule_is_played_again_by_the_command_that_check_prints(grader):
    files = wrong("p2", "Pac-Man walks through walls")
    _, printed = grader(files, "check p2")
    evidence = re.search(
        r"(Turn \d+: Pac-Man moved \w into a wall.*?The rule: .*?\n).*?grader (.*?)\n", printed, re.S
    )
    status, shown = grader(files, evidence[2])
    assert status == 1
    assert evidence[1].replace("\n  ", "\n") in shown


def test_unfinished_games_of_p6_are_not_told_to_stop_at_a_repeat(grader):
    _, printed = grader(edited(MODEL, Edit("parse.py", "MAX_ROUNDS = 5000", "MAX_ROUNDS = 3")), "check p6")
    assert "Try: Pac-Man may be walking in circles" in printed
    assert "repeat" not in printed


def test_json_is_shaped_like_a_student_in_the_results_and_its_losses_add_up(grader, capsys, tmp_path):
    write_submission(tmp_path, wrong("p5", "k counted in single turns"))
    assert main(["check", "p5", "--json"]) == 1
    student = json.loads(capsys.readouterr().out)
    p5 = student["problems"]["p5"]
    for found, kind in ((student, StudentResult), (p5, ProblemResult), (p5["findings"][0], Explanation)):
        assert set(found) - {"estimate", "next_step"} == {field.name for field in fields(kind)}
    assert {finding["code"] for finding in p5["findings"] if finding["points_lost"]} == {"k-counts-turns"}
    assert sum(finding["points_lost"] for finding in p5["findings"]) == pytest.approx(20 - student["total"])
    assert p5["estimate"] == [p5["points"]] * 2 == [16, 16]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("show p5 9.9", "There is no position '9.9'"),
        ("show p5 game1", "There is no 'game1'"),
        ("show p4 game0", "There is no 'game0'"),
        ("show p1 99", "example1 to example40"),
        ("tree p2", "p2 has no search"),
        ("tree p6 --k 0", "K must be 1 or more"),
        ("tree p6 1.1 --case 1", "not both"),
        ("tree p6 nowhere", "There is no position 'nowhere'"),
        ("tree p6 --case 99", "Its cases are"),
        ("tree p6 1.1 --page p6.py", "must end in .html"),
    ],
)
def test_a_wrong_argument_is_explained(grader, command, message):
    status, printed = grader(MODEL, command)
    assert (status, message in printed) == (2, True)
