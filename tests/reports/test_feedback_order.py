"""Feedback opens with what cost points, and folds away what cost nothing."""

from grader.reports.feedback import feedback_files
from tests.fixtures.browser import PHONE, fits_sideways
from tests.fixtures.page_samples import MARKUP, lost, marked, student


def test_the_largest_losses_come_first_and_free_advice_is_folded(visit, tmp_path):
    small = [lost(f"small-{points}", points) for points in (1, 2, 3, 4)]
    one = student("a", p1=[lost("tidy-up", 0, MARKUP), *small], p4=[lost("crashed", 30)])
    files = feedback_files(marked(one), one)
    assert "\n\nWhat cost the most\n    -30  P4: Crashed\n     -4  P1: Small 4\n" in files["feedback.txt"]
    (tmp_path / "feedback.html").write_text(files["feedback.html"], encoding="utf-8")
    tab = visit(tmp_path / "feedback.html", **PHONE)
    assert tab.locator("main > :first-child .chip").all_text_contents() == ["-30", "-4", "-3", "-2"]
    assert not tab.get_by_text(MARKUP).is_visible()
    tab.get_by_text("Notes, at no cost: Tidy up").tap()
    assert tab.get_by_text(MARKUP).is_visible()
    assert fits_sideways(tab)


def test_full_marks_list_no_losses():
    one = student("a", p1=[lost("tidy-up", 0)])
    assert "What cost the most" not in "".join(feedback_files(marked(one), one).values())
