"""What the class found hard: the shares, and a board that is safe to show in a lecture."""

from grader.marking.results import explanation
from grader.reports.class_page import class_page
from grader.reports.difficulties import difficulties
from grader.student.core.finding import Finding, Part, Place, picture, words
from grader.student.pacman.difference import first_difference
from tests.fixtures.page_samples import SMALL_GAME, lost, marked, student

WALL, WAIT = "Nobody can move into a wall.", "Nobody may wait."
SHOWN, HIDDEN = "%%%%%%\n%P .W%\n%%%%%%", "%%%%%\n%W.P%\n%%%%%"
AGAIN = Part("command", "python -m grader show p4 1")


def broke(rule, *details, points=2, seen="In 3 of 9 games:\nTurn 1 was wrong. The board:"):
    place = Place("p4.py", 3, "own_code()")
    parts = (*details, Part("rule", rule), place.part, Part("remedy", "Look first."))
    return explanation(Finding("rule-broken", seen, details=parts, place=place), points)


def test_each_rule_has_the_share_of_those_who_submitted_even_where_it_cost_nothing():
    results = marked(
        student("a", p1=[broke(WALL)], p4=[broke(WALL), broke(WAIT)]),
        student("b", p4=[broke(WALL, points=0)]),
        student("c"),
        student("d"),
        student("absent", findings=[lost("no-submission", 0)]),
    )
    found = [(each.title, list(each.students), each.problems) for each in difficulties(results.students)]
    assert found == [(WALL, ["a", "b"], {"p1", "p4"}), (WAIT, ["a"], {"p4"})]
    page = class_page(results, {each.id: each.id for each in results.students})
    assert "<b>50%</b>" in page and "<b>25%</b>" in page


def test_the_board_is_never_a_hidden_one_and_comes_without_the_students_code():
    hidden, shown = broke(WALL, picture(HIDDEN)), broke(WALL, picture(SHOWN), AGAIN)
    (only_hidden,) = difficulties([student("a", p4=[hidden])])
    assert only_hidden.lesson == [Part("remedy", "Look first.")]
    (both,) = difficulties([student("a", p4=[hidden]), student("b", p4=[shown])])
    assert both.lesson == [words("Turn 1 was wrong. The board:"), picture(SHOWN), *only_hidden.lesson]


def test_neither_a_students_output_nor_their_name_is_shown():
    printed = first_difference(SMALL_GAME, SMALL_GAME.replace("score", "Printed", 1)).explain()
    (compared,) = difficulties([student("a", p1=[broke(WALL, *printed, AGAIN)])])
    assert "%%%" in str(compared.lesson) and "Printed" not in str(compared.lesson)
    raised = broke(WALL, picture(SHOWN), AGAIN, seen="ValueError: ask ALEX EXAMPLE")
    assert difficulties([student("1", "Alex Example", p4=[raised])])[0].lesson == []
