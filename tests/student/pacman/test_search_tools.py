"""The ladder, `show` and `tree`, run as a student would on searches from the catalogue."""

import json
import re
from dataclasses import fields

import pytest

from grader.__main__ import main
from grader.kits.sources import Edit, edited, write_submission
from grader.marking.results import Explanation, ProblemResult, StudentResult
from grader.student.home.commands import problem_named
from grader.student.pacman.moves import check_moves
from grader.student.pacman.variant import CLASSIC
from grader.student.tutor.ladder import Step, steps_of
from grader.student.tutor.plan import home_referee, pacman_kit
from tests.fixtures.browser import PHONE, fits_sideways
from tests.fixtures.catalogue.correct import MODEL, PLAIN, TEXTBOOK
from tests.fixtures.catalogue.wrong import WRONG
from tests.helpers import ROOT

_SEARCH = "def search(game: Game, index: int, rounds: int, average: bool) -> tuple[float, str]:\n"
_MEMORY = """SEEN = {}

def search(game, *where):
    key = str(game), where
    if key not in SEEN:
        SEEN[key] = work_out(game, *where)
    return SEEN[key]

def work_out(game, index, rounds, average):
"""
REMEMBERS = edited(
    PLAIN, Edit("parse.py", _SEARCH, _MEMORY), Edit("parse.py", "0, k, average=True", "0, k, True")
)


def wrong(problem, name):
    return next(each.files for each in WRONG if (each.problem, each.name) == (problem, name))


def plain(old, new):
    return edited(PLAIN, Edit("parse.py", old, new))


def next_step(files, id):
    """The ladder alone, without the rest of `check`."""
    kit = pacman_kit()
    problem = problem_named(id, kit.plan)
    with kit.link_to({name: text.encode() for name, text in files.items()}, problem) as link:
        link.choose_function(problem.functions, {})
        referee, ladder = home_referee(link, problem, CLASSIC), problem.checks[0]
        ladder.find_log(referee)
        return ladder.next_step(referee, ladder.first_moves(referee))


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
    assert list(dict.fromkeys(map(Step.of, ladder.positions))) == steps_of(ladder.search)
    assert len({probe.name for probe in ladder.positions}) == len(ladder.positions)
    for probe in ladder.positions:
        for decision in probe.decisions:
            for line in (prospect.line for prospect in decision.prospects if prospect.line):
                game = check_moves(probe.layout, [*decision.moves, *line])
                assert (probe.name, game.rule_break, bool(game.winner)) == (probe.name, None, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("problem", "name", "step"),
    [
        ("p6", "a win has no value", "a win in one"),
        ("p5", "k counted in single turns", "a loss in one"),
        ("p5", "always searches 2 rounds", "many rounds"),
        ("p5", "only the first ghost searched", "a second ghost"),
        ("p5", "a stuck ghost's turn is worth infinity", "a stuck ghost"),
        ("p5", "mean for min", "the worst case"),
        ("p6", "min for mean", "odds"),
        ("p5", "random ghosts", "ghosts that search"),
    ],
)
def test_the_first_step_that_fails_is_the_one_for_the_mistake(problem, name, step):
    assert next_step(wrong(problem, name), problem).title.endswith(step)


def test_check_leads_with_that_step_and_ends_with_a_command_that_fails_again(grader):
    files = wrong("p5", "mean for min")
    _, printed = grader(files, "check p5")
    assert re.match(r"p5: .*\n  Fix this first: step 6 of 8, the worst case\.", printed)
    assert "Likely cause: your search averages" in printed
    status, shown = grader(files, re.search("Start with .* grader (.*)", printed)[1])
    assert (status, "the worst case" in shown, "which is wrong" in shown) == (1, True, True)


def test_a_crash_is_the_first_thing_to_mend_and_is_told_once(grader):
    _, printed = grader(plain('    name = game["order"][index]\n', "    name = game[index]\n"), "check p6")
    assert re.search(r"Fix this first.*\n.*cannot be judged.*\n.*KeyError: 0\n.*game\[index\]", printed)
    assert printed.count("KeyError") == 1


def test_check_says_where_a_search_with_the_right_layers_leaves_the_rules():
    step = next_step(wrong("p6", "food is not eaten inside the search"), "p6")
    assert re.search(r"tries P \w, W \w, P \w: the last food is eaten, but your search goes on", step.message)


def test_show_gives_the_board_each_moves_prospect_and_the_losing_line(grader, visit, tmp_path):
    _, printed = grader(wrong("p5", "reflex player, no search"), "show p5 2.1 --page replay.html")
    expected = """\
%%%%%%%%
%.  P.W%
%%%%%%%%
Your P moved E, which is wrong. Within 1 round, each of P's moves leads to this:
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


@pytest.mark.parametrize("files", [MODEL, TEXTBOOK, PLAIN], ids=["model", "textbook", "plain"])
def test_a_right_search_is_drawn_with_the_layers_that_it_should_have(grader, files):
    _, printed = grader(files, "tree p6")
    assert re.search(r"^6 +X, 576 calls, average +X, 576 calls.*\nAll +900 calls +900 calls", printed, re.M)
    assert "has the layers that k = 2 should have" in printed


@pytest.mark.slow
@pytest.mark.parametrize(("files", "problem"), [(MODEL, "p5"), (TEXTBOOK, "p5"), (REMEMBERS, "p6")])
def test_no_conclusion_is_drawn_about_a_right_search_that_prunes_or_remembers(grader, files, problem):
    _, printed = grader(files, f"tree {problem}")
    assert "its shape cannot be read" in printed
    assert not re.search("should try|stops after|goes deeper|<-", printed)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "problem", "says", "line"),
    [
        (wrong("p6", "one round short"), "p6", "stops after P W X, but k = 2 is 6 turns", "turns - 1)"),
        (wrong("p5", "one round short"), "p5", "stops after P W X, but k = 2 is 6 turns", "turns - 1,"),
        (wrong("p6", "always searches 2 rounds"), "p6", "goes deeper than it should: k = 1", "turns - 1)"),
        (wrong("p6", "min for mean, fixed ties"), "p6", "takes the minimum, not the average", "index + 1"),
        (
            plain('game["order"][index]', 'game["order"][-index]'),
            "p6",
            "Layer 2 should try the 2 moves of W, but tries 3, as many as X has",
            "index + 1",
        ),
    ],
    ids=["short", "short and pruned", "k ignored", "minimum", "ghosts reversed"],
)
def test_a_wrong_shape_is_named_with_its_line(grader, files, problem, says, line):
    _, printed = grader(files, f"tree {problem}")
    assert re.search(rf"{re.escape(says)}.*\n\w+\.py, line \d+: .*{re.escape(line)}", printed)


def test_the_manuals_table_of_layers_is_what_is_printed(grader):
    table = re.search(r"^Layer .*?(?=```)", (ROOT / "docs/kit.md").read_text(), re.M | re.S)[0]
    assert table in grader(wrong("p6", "one round short"), "tree p6")[1]


def test_code_that_does_not_search_gets_no_tree(grader):
    status, printed = grader(wrong("p6", "reflex player, no search"), "tree p6")
    assert (status, "none of your functions called itself" in printed) == (1, True)


def test_the_layers_that_a_ghost_may_leave_out_are_marked(grader):
    assert re.search(r"^2 +P, 3 calls, maximum, optional +-$", grader(MODEL, "tree p5 8.1")[1], re.M)


def test_the_tree_unfolds_on_a_phone_and_the_students_text_stays_text(grader, visit, tmp_path):
    files = plain("rounds: int, average: bool)", "rounds: int, average: bool, tag='<img a>')")
    grader(files, "tree p6 3.1 --page tree.html")
    tab = visit(tmp_path / "tree.html", **PHONE)
    reply = tab.locator("details details > summary").first
    assert not reply.is_visible()
    tab.locator("details:has(details) > summary").first.tap()
    assert reply.is_visible() and reply.inner_text().startswith("W ")
    tab.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert "tag='<img a>'" in tab.inner_text("body")
    assert fits_sideways(tab)


@pytest.mark.slow
def test_a_game_that_broke_a_rule_is_played_again_by_the_command_that_check_prints(grader):
    files = wrong("p2", "Pac-Man walks through walls")
    _, printed = grader(files, "check p2")
    evidence = re.search(
        r"(Turn \d+: P moved \w into a wall.*?The rule: .*?\n).*?grader (.*?)\n", printed, re.S
    )
    status, shown = grader(files, evidence[2])
    assert status == 1
    assert evidence[1].replace("\n  ", "\n") in shown


def test_unfinished_games_of_p6_are_not_told_to_stop_at_a_repeat(grader):
    _, printed = grader(edited(MODEL, Edit("parse.py", "MAX_ROUNDS = 5000", "MAX_ROUNDS = 3")), "check p6")
    assert "Try: If Pac-Man goes round in circles, break ties at random" in printed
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
    assert p5["estimate"][0] < p5["points"] < p5["estimate"][1]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("show p5 9.9", "There is no position '9.9'"),
        ("show p5 game1", "There is no 'game1'"),
        ("show p4 game0", "There is no 'game0'"),
        ("show p1 1", "p1 has cases, not positions"),
        ("tree p2", "p2 has no search"),
        ("tree p6 --k 0", "K must be 1 or more"),
        ("tree p6 1.1 --k 2", "a position has its own board and k"),
        ("tree p6 --case 99", "Its cases are"),
        ("tree p6 1.1 --page p6.py", "must end in .html"),
    ],
)
def test_a_wrong_argument_is_explained(grader, command, message):
    status, printed = grader(MODEL, command)
    assert (status, message in printed) == (2, True)
