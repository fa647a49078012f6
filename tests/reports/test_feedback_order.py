"""Feedback opens with what cost points, and folds away what cost nothing."""

import re

from grader.marking.results import Explanation, student_result
from grader.marking.submission import Submission
from grader.marking.verdict import ProblemHeading, Verdict
from grader.reports.class_page import class_page
from grader.reports.feedback import feedback_files
from grader.student.core.finding import Finding, Part, as_text, method, picture, words
from grader.student.pacman.difference import first_difference
from tests.fixtures.browser import PHONE, broken_names, fits_sideways
from tests.fixtures.page_samples import MARKUP, long_game, lost, marked, student


def test_the_largest_losses_come_first_and_free_advice_is_folded(visit, tmp_path):
    small = [lost(f"small-{points}", points) for points in (1, 2, 3, 4)]
    one = student("a", p1=[lost("tidy-up", 0, MARKUP), *small], p4=[lost("crashed", 30)])
    files = feedback_files(marked(one), one)
    assert "\n\nWhat cost the most\n    -30  P4: Crashed\n     -4  P1: Small 4\n" in files["feedback.txt"]
    (tmp_path / "feedback.html").write_text(files["feedback.html"], encoding="utf-8")
    tab = visit(tmp_path / "feedback.html", **PHONE)
    assert tab.locator("main > :first-child .chip").all_text_contents() == ["-30", "-4", "-3", "-2"]
    assert not tab.get_by_text(MARKUP).is_visible()
    tab.get_by_text("Notes that cost no points").tap()
    assert tab.get_by_text(MARKUP).is_visible()
    assert fits_sideways(tab)


def test_full_marks_list_no_losses():
    one = student("a", p1=[lost("tidy-up", 0)])
    assert "What cost the most" not in "".join(feedback_files(marked(one), one).values())


def told(*parts, points=5):
    return Explanation("odd", as_text(parts), points, parts=parts)


def test_a_loss_reads_as_what_where_what_to_do_and_the_command(visit, tmp_path):
    loss = told(
        words("It went wrong."),
        Part("command", "python p1.py 4"),
        Part("remedy", "Sort them."),
        words("This line wrote it:"),
        Part("place", "p1.py, line 3:  x = 1"),
        Part("rule", "Moves are sorted."),
    )
    one = student("a", p1=[loss])
    files = feedback_files(marked(one), one)
    (tmp_path / "feedback.html").write_text(files["feedback.html"], encoding="utf-8")
    steps = (
        "What is wrong It went wrong. The rule Moves are sorted. Where This line wrote it "
        "p1.py, line 3 x = 1 What to do Sort them. See it again python p1.py 4"
    )
    for text in (files["feedback.txt"], visit(tmp_path / "feedback.html").inner_text("#p1")):
        assert steps in " ".join(text.replace(":", "").split())


def test_our_method_is_for_the_staff_alone():
    finding = Finding("win-rate", "You won 3 games.", 0.5, (method("Wilson interval"),), question="Why?")
    only_method = Finding("tally", "", details=(method("Wilson again"),))
    verdicts = [(ProblemHeading("p1", "Play", 10), Verdict([finding, only_method]))]
    one = student_result(Submission("a", "a"), verdicts)
    sent = "".join(feedback_files(marked(one), one).values())
    assert "You won 3 games." in sent and "Notes that cost" not in sent
    assert "Wilson" not in sent + finding.message + one.problems["p1"].findings[0].message
    assert "Wilson" in one.review[0].message and "Wilson" in class_page(marked(one), {"a": "a"})


def test_a_phone_shows_the_difference_and_breaks_no_name(visit, tmp_path):
    game = long_game(20)
    comparison = first_difference(game, re.sub("score: .*", "score: 77", game, count=1)).explain()
    line = "-total=max(state.score,PACMAN_MOVING_SCORE,PACMAN_EATEN_SCORE,PACMAN_WIN_SCORE)"
    one = student("a", p1=[told(*comparison, Part("diff", line), picture(f"{'Pac-Man E, ' * 8}W shy N"))])
    (tmp_path / "feedback.html").write_text(feedback_files(marked(one), one)["feedback.html"], "utf-8")
    tab = visit(tmp_path / "feedback.html", **PHONE)
    assert [text.strip() for text in tab.locator(".differs").all_inner_texts()][-1:] == [
        "score: 77",
    ]
    assert fits_sideways(tab) and broken_names(tab) == []
    assert tab.evaluate("[...document.querySelectorAll('pre')].every((e) => e.scrollWidth <= e.clientWidth)")
