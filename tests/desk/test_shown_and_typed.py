"""In a browser: the desk saves what it shows, shows what holds, and loses nothing that was typed."""

import pytest
from playwright.sync_api import expect

from grader.appeals import open_results
from grader.desk import drafts
from grader.desk.web import background
from grader.workflow import deciding
from tests.desk.course import RENAMED, RIGHT, total

pytestmark = pytest.mark.slow
expect.set_options(timeout=60_000)

P2, REPORT = "/item?student=12&problem=p2", "/item?student=12&problem=report"
EDITOR = "#editor textarea"


@pytest.fixture
def tab(out, serve, sit_down, no_reports):
    return sit_down(serve(out))


def decide(out, student, problem, points, reason="Seen.", seen=None, **basis):
    with open_results(out) as marked:
        draft = deciding.draft(marked, marked.find(student), problem, points, reason, seen, **basis)
        deciding.decide(marked, [draft], "Bob", seen)


def change_rubric(out, cost, seen=None):
    with open_results(out) as marked:
        change = drafts.rubric_item(marked, marked.part("report"), "no-results", cost, None)
        deciding.decide(marked, [change], "Bob", seen)


def saved(out, problem):
    """Student 12's mark, or None if nobody has decided it."""
    with open_results(out) as marked:
        decided = marked.decisions.override("12", problem)
        return decided and marked.result(marked.find("12")).problems[problem].points


def save(tab):
    with tab.expect_navigation():
        tab.click("#save")


def change_for_everyone(tab, cost):
    tab.get_by_text("Edit", exact=True).click()
    tab.locator("#rubric details[open] [name=cost]").fill(cost)
    tab.keyboard.press("Enter")


def test_no_key_in_the_editor_decides_the_mark(tab, out):
    tab.goto(P2)
    tab.keyboard.press("f")
    tab.fill(EDITOR, "if 1:\n    pass\n")
    tab.keyboard.press("Tab")
    tab.keyboard.type("a = 1")
    assert tab.input_value(EDITOR) == "if 1:\n    pass\n    a = 1"
    for key in ("Control+a", "Tab", "Tab", "Shift+Tab"):
        tab.keyboard.press(key)
    assert tab.input_value(EDITOR) == "    if 1:\n        pass\n        a = 1"
    tab.fill(EDITOR, RIGHT["p2.py"])
    for key in ("Escape", "a", "s", "Control+Enter"):
        tab.keyboard.press(key)
    expect(tab.locator("#tried")).to_contain_text("would score 60")
    for key in ("Control+Enter", "w", "x", "Tab", "a", "Escape"):  # Nor does a letter after Tab.
        tab.keyboard.press(key)
    tab.reload()
    assert (tab.text_content("h1"), saved(out, "p2")) == ("Bo 12", None)


def test_a_fix_is_kept_while_typed_once_scored_and_once_counted(tab, out):
    def leave_and_return():
        tab.goto("/")
        tab.goto(P2)

    mended = RENAMED["p2.py"].replace("chose_", "choose_")
    tab.goto(P2)
    tab.keyboard.press("f")
    tab.fill(EDITOR, mended)
    for file in ("p1.py", "p2.py"):
        tab.get_by_role("link", name=file).click()
        expect(tab.locator("#files")).to_have_attribute("data-file", file)
    leave_and_return()
    expect(tab.locator("#editor")).to_contain_text("Not saved yet")
    tab.keyboard.press("Control+Enter")
    expect(tab.locator("#tried")).to_contain_text("It has 0. As 1 slip: 48.")
    decide(out, "12", "p2", 40)
    leave_and_return()
    expect(tab.locator("#tried")).to_contain_text("It has 40. As 1 slip: 48.")
    with tab.expect_navigation():
        tab.keyboard.press("l")
    leave_and_return()
    assert (saved(out, "p2"), tab.locator("#tried, .unsent").count()) == (48, 0)
    tab.keyboard.type("wAppeal refused.")
    assert tab.text_content("#save") == "Keep 48 out of 60"
    save(tab)
    leave_and_return()
    expect(tab.locator(".decided")).to_contain_text("A small edit made it work. Then kept: Appeal refused.")
    tab.keyboard.press("f")
    assert tab.input_value(EDITOR) == mended
    tab.fill(EDITOR, "")
    tab.keyboard.press("Control+Enter")
    tab.get_by_role("button", name="Drop this fix").click()
    expect(tab.locator("#tried")).to_have_count(0)
    assert tab.input_value(EDITOR) == mended


def test_typing_is_kept_until_it_is_saved_or_discarded(tab, out):
    tab.goto(P2)
    tab.keyboard.type("c7\nHalf a thought")
    tab.click(".line i[data-line='3']")
    tab.keyboard.type("About this line")
    tab.goto("/item?student=13&problem=p2")
    assert tab.locator(".unsent").count() == 0
    tab.go_back()
    typed = [tab.input_value(f"[name={name}]") for name in ("points", "reason", "line")]
    assert (typed, tab.text_content("#save")) == (["7", "Half a thought", "3"], "Save 7 out of 60")
    asked = []
    tab.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    tab.click("#save")
    assert (asked, saved(out, "p2")) == (
        ["You have not saved your comment on p2.py. Go on without it?"],
        None,
    )
    tab.get_by_role("button", name="Add").click()
    expect(tab.locator("p.remark")).to_contain_text("About this line")
    assert tab.input_value("#decide textarea") == "Half a thought"
    tab.get_by_role("button", name="Discard").click()
    expect(tab.locator("#save")).to_have_text("Accept 0 out of 60")
    assert tab.evaluate("localStorage.length") == 0


def test_a_report_is_given_the_mark_on_the_button(tab, out):
    decide(out, "12", "report", 0)
    tab.goto(REPORT)
    assert tab.text_content("#save") == "Save 0 out of 10"
    tab.keyboard.press("1")
    assert (tab.text_content("output"), tab.text_content("#save")) == ("6", "Save 6 out of 10")
    save(tab)
    assert saved(out, "report") == 6
    tab.goto(REPORT)
    tab.keyboard.type("c8.5")
    tab.uncheck("[name=rubric]")
    assert (tab.is_visible("#outranked"), tab.text_content("#save")) == (True, "Save 8.5 out of 10")
    save(tab)
    assert saved(out, "report") == 8.5


def test_a_colleagues_change_of_the_rubric_is_shown_before_it_is_saved(tab, out):
    tab.goto(REPORT)
    tab.keyboard.type("1wThin.")
    change_rubric(out, 8)
    tab.click("#save")
    tab.get_by_text("so nothing was saved").wait_for()
    assert (saved(out, "report"), tab.text_content("#save")) == (None, "Save 2 out of 10")
    assert tab.input_value("#decide textarea") == "Thin."
    save(tab)
    assert saved(out, "report") == 2


def test_two_changes_of_one_rubric_item_are_settled_without_a_reload(tab, out):
    tab.goto(REPORT)
    change_rubric(out, 8)
    change_rubric(out, 9, seen=())
    change_for_everyone(tab, "3")
    tab.get_by_text("Change the item again").wait_for()
    tab.get_by_text("so nothing was saved").wait_for()
    tab.keyboard.press("Enter")
    expect(tab.locator("#rubric .chip.bad")).to_have_text("-3")
    assert tab.locator("#rubric .notice").count() == 0


def test_totals_sums_and_counts_are_current_after_a_change_an_undo_and_back(tab, out):
    def shows(student_total, report):
        expect(tab.locator(".heading .tabs b")).to_have_text([student_total, "40", "0", report])
        assert tab.text_content("output") == report

    decide(out, "12", "report", None, rubric=["no-results"])
    tab.goto(REPORT)
    change_for_everyone(tab, "1")
    shows("49", "9")
    tab.keyboard.press("u")
    shows("46", "6")
    tab.goto("/item?student=14&problem=report")
    tab.keyboard.press("1")
    save(tab)
    tab.go_back()
    expect(tab.locator(".heading")).to_contain_text("4 items left")
    assert (tab.is_checked("[name=rubric]"), tab.text_content("output")) == (True, "6")
    tab.goto("/")
    with tab.expect_navigation():
        tab.keyboard.press("u")
    expect(tab.locator(".heading")).to_contain_text("5 items left")
    tab.goto("/")
    expect(tab.locator("#history li").first).to_contain_text("Di 14, report")


def test_a_conflict_shows_what_each_choice_gives(tab, out):
    decide(out, "12", "p2", None)
    decide(out, "12", "p2", 20, seen=())
    tab.goto(P2)
    assert tab.locator(".rival b").all_text_contents() == ["0 out of 60.", "20 out of 60."]


def test_a_saved_comment_is_removed_and_its_mark_stays(tab, out):
    tab.goto(P2)
    tab.keyboard.type("c5\nMispelt.")
    tab.get_by_label("Save this comment").check()
    save(tab)
    tab.get_by_text("Remove a saved comment").click()
    tab.get_by_role("button", name="Remove").click()
    expect(tab.locator("#saved button")).to_have_count(0)
    assert saved(out, "p2") == 5
    tab.keyboard.press("u")
    expect(tab.locator("#saved button")).to_have_text(["Mispelt."])


def test_every_page_says_when_the_grades_were_not_written_and_they_are_tried_again(
    out, serve, sit_down, monkeypatch
):
    monkeypatch.setattr(background, "_SECONDS_BETWEEN_TRIES", 1)
    other = sit_down(serve(out))
    other.get_by_text("Grades up to date").wait_for()
    (out / "grades.csv").unlink()
    (out / "grades.csv").mkdir()
    for problem in ("report", "p2"):
        decide(out, "12", problem, 5)
    expect(other.locator("#status")).to_contain_text(f"not up to date. {out / 'grades.csv'}: ")
    (out / "grades.csv").rmdir()
    other.get_by_text("Grades up to date").wait_for()
    assert total(out, "12") == 50


def test_a_wrong_amount_is_explained_and_an_id_may_have_spaces_round_it(tab):
    tab.get_by_label("Name or id").fill("12 ")
    tab.keyboard.press("Enter")
    tab.get_by_label("Amount").fill("99999")
    tab.get_by_label("Why").fill("Too many.")
    tab.keyboard.press("Enter")
    expect(tab.locator(".said")).to_contain_text("must be at most 10,000")
    assert (tab.text_content("h1"), tab.input_value("[name=amount]")) == ("Bo 12", "99999")
