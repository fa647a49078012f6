"""The desk as the staff use it. After each step, the grades, feedback and uploads agree with it."""

import shutil

import pytest

from tests.desk.course import RENAMED, done, feedback, queue, total
from tests.fixtures.browser import PHONE, fits_sideways
from tests.fixtures.desk import served
from tests.fixtures.page_samples import MARKUP
from tests.helpers import ROOT, students


def press(tab, key):
    with tab.expect_navigation():
        tab.keyboard.press(key)


def agreed_total(tab, out, id):
    tab.goto(f"/item?student={id}")
    tab.get_by_text("Grades up to date").wait_for()
    shown = tab.locator(".tabs b").all_text_contents()
    student = students(out)[id]
    written = [total(out, id), *(problem["points"] for problem in student["problems"].values())]
    assert shown == ["\N{EN DASH}" if points is None else f"{points:g}" for points in written]
    return written[0]


@pytest.fixture
def reports_marked(out):
    done(
        "override",
        out,
        11,
        "--problem",
        "report",
        "--rubric",
        "",
        "--reason",
        "",
        "--same-cause",
        "--by",
        "x",
    )


@pytest.mark.usefixtures("reports_marked")
def test_items_are_settled_and_undone_by_keyboard(out, serve, sit_down):
    tab = sit_down(serve(out))
    press(tab, "s")
    assert "Was it renamed" in tab.text_content("#decision h2")
    assert tab.text_content(".line.here code").startswith("def chose_move")
    tab.keyboard.type("c99\nMisnamed.")
    tab.get_by_label("Save this comment").check()
    tab.keyboard.press("Control+Enter")
    tab.get_by_text("between 0 and 60").wait_for()
    tab.get_by_label("Points").fill("12,5")
    press(tab, "Enter")
    assert "12.5 out of 60. Bo sent the same code" in tab.text_content(".suggestion")
    assert tab.locator("#saved button").all_text_contents() == ["Misnamed."]
    press(tab, "a")
    assert tab.text_content("h1") == "Nothing to review"
    assert [agreed_total(tab, out, id) for id in ("12", "13")] == [62.5, 62.5]
    assert "set this mark to 12.5: Misnamed." in feedback(out, "13")
    press(tab, "u")
    assert tab.text_content("h1") == "Cy 13"
    assert (agreed_total(tab, out, "13"), queue(out)) == (50, {("13", "p2", "missing-function")})


@pytest.mark.usefixtures("reports_marked")
def test_a_fix_is_tried_and_then_counted_as_a_slip(out, serve, sit_down):
    tab = sit_down(serve(out))
    press(tab, "s")
    tab.keyboard.press("f")
    for _ in "def cho":
        tab.keyboard.press("ArrowRight")
    tab.keyboard.type("o")
    tab.keyboard.press("Control+Enter")
    assert "would score 60 out of 60. It has 0. As 1 slip: 48." in tab.text_content("#tried")
    assert "slip" not in done("history", out)
    press(tab, "l")
    assert agreed_total(tab, out, "12") == 98
    assert "+def choose_move(" in feedback(out, "12")


@pytest.mark.slow
def test_a_part_is_marked_beside_its_document(out, serve, sit_down):
    tab = sit_down(serve(out))
    tab.goto("/item?student=12&problem=report&only=report")
    assert (tab.text_content(".words"), tab.locator("img").count()) == (f"Caf\xe9 {MARKUP}", 0)
    tab.keyboard.type("1n1.5")
    tab.keyboard.press("Tab")
    tab.keyboard.type("No sources.\n")
    tab.get_by_label("No sources.").check()
    assert tab.text_content("output") == "4.5"
    tab.get_by_role("link", name="p2.py").click()
    tab.click(".line i[data-line='12']")
    tab.keyboard.type(f"{MARKUP}\n")
    assert tab.text_content("p.remark").startswith(MARKUP)
    assert tab.locator(".line code").all_text_contents() == RENAMED["p2.py"].splitlines()
    press(tab, "a")
    assert "Suggested: 0 out of 10" in tab.text_content(".suggestion")
    press(tab, "a")
    assert [agreed_total(tab, out, id) for id in ("11", "12", "13")] == [None, 44.5, 40]
    assert f"{MARKUP} p2.py, line 12:" in feedback(out, "12")
    tab.goto("/item?student=11&problem=report")
    assert "report.pdf" in tab.get_attribute("iframe", "src")
    tab.get_by_text("Edit", exact=True).last.click()
    tab.locator("#rubric details[open] [name=cost]").fill("3")
    tab.keyboard.press("Enter")
    tab.get_by_text("-3", exact=True).wait_for()
    assert agreed_total(tab, out, "12") == 43


@pytest.mark.slow
@pytest.mark.usefixtures("reports_marked")
def test_two_assistants_on_one_item_see_a_conflict(out, serve, sit_down):
    address = serve(out)
    ann, bob = sit_down(address), sit_down(address, "Bob Assistant")
    for tab in (ann, bob):
        press(tab, "s")
    for tab, typed in ((ann, "c10\nHers."), (bob, "c20\nHis.")):
        tab.keyboard.type(typed)
        press(tab, "Control+Enter")
    hers, his = bob.locator(".rival").all_text_contents()
    assert ("Ann Assistant" in hers, "set to 20" in his) == (True, True)
    assert (agreed_total(ann, out, "12"), ("12", "p2", "conflict") in queue(out)) == (60, True)
    with bob.expect_navigation():
        bob.get_by_role("button", name="Choose this").last.click()
    assert (agreed_total(ann, out, "12"), queue(out)) == (70, {("13", "p2", "missing-function")})


@pytest.mark.slow
@pytest.mark.usefixtures("reports_marked")
def test_a_phone_settles_a_cause_together_and_adjusts_a_total(out, serve, sit_down):
    tab = sit_down(serve(out), MARKUP, **PHONE)
    press(tab, "s")
    assert fits_sideways(tab)
    press(tab, "g")
    assert fits_sideways(tab)
    assert tab.locator(".items span small").all_text_contents() == ["0 out of 60"] * 2
    tab.get_by_label("Points for each").fill("30")
    tab.get_by_label("Reason").fill("Misnamed.")
    press(tab, "Control+Enter")
    assert (agreed_total(tab, out, "13"), queue(out)) == (80, set())
    tab.get_by_label("Amount").fill("-2")
    tab.get_by_label("Why").fill("Wrong file names.")
    tab.keyboard.press("Enter")
    tab.locator("#history").get_by_text("Wrong file names.").wait_for()
    assert (agreed_total(tab, out, "13"), fits_sideways(tab), tab.locator("img").count()) == (78, True, 0)


@pytest.mark.slow
@pytest.mark.usefixtures("reports_marked")
def test_a_kill_loses_no_saved_decision_and_a_restart_finds_your_place_and_your_typing(out, sit_down):
    with served(out) as (process, address):
        tab = sit_down(address)
        press(tab, "s")
        tab.keyboard.type("c10\nBefore the kill.")
        press(tab, "Control+Enter")
        process.kill()
        process.wait()
        tab.get_by_text("The desk does not answer").wait_for()
        tab.keyboard.type("wToo late.")
        tab.keyboard.press("Control+Enter")
        tab.get_by_text("did not answer").wait_for()
        assert tab.input_value("#decide textarea") == "Too late."
    with served(out) as (_, address):
        tab.goto(address)
        press(tab, "b")
        assert (tab.text_content("h1"), tab.input_value("#decide textarea")) == ("Cy 13", "Too late.")
        assert agreed_total(sit_down(address), out, "12") == 60


@pytest.mark.slow
@pytest.mark.parametrize("name", ["results", "lab-results"])
def test_a_released_folder_opens_whole(name, tmp_path, serve, sit_down):
    released = ROOT / "tests" / "released" / "format1" / name
    tab = sit_down(serve(out := shutil.copytree(released, tmp_path / name)))
    for id, student in students(released).items():
        for problem, result in student["problems"].items():
            page = tab.request.get(f"/item?student={id}&problem={problem}")
            assert f"{problem.upper()} <b>{result['points']:g}</b>" in page.text()
    if name == "results":
        tab.goto("/item?student=12&problem=p5")
        assert "set to 17. One slip" in tab.text_content(".decided")
        assert tab.locator(".line.here").is_visible()
        tab.get_by_role("button", name="Undo").click()
        tab.get_by_text("You undid").wait_for()
        tab.get_by_text("Grades up to date").wait_for()
        assert students(out)["12"]["problems"]["p5"]["points"] < 17
