import shlex
import shutil
from dataclasses import replace

import pytest

from grader.marking.results import Explanation, ProblemResult, ReviewItem
from grader.reports.class_page import review_queue
from grader.reports.files import write_reports
from grader.reports.overview import Overview
from grader.student.core.finding import Change, Part
from grader.student.pacman.replay import record
from tests.fixtures.browser import PHONE, fits_sideways
from tests.fixtures.page_samples import MARKUP, SMALL_GAME, large_class, long_game, lost, marked, student

ZOE, ALEX, SAM, KIM = "Zo\xeb Example", "Alex Example", "Sam Sample", "Kim Sample"
WRONG_SCORE = record(SMALL_GAME.replace("-502", "-501"), SMALL_GAME)
CLASS = marked(
    student("11", ZOE, p1=[lost("moves-not-sorted", 31, "Sort them.\n" + "%" * 120, WRONG_SCORE)]),
    student("12", ALEX),
    student(
        "a #1?",
        SAM,
        p1=[lost("moves-not-sorted", 33, replay=WRONG_SCORE)],
        p4=[lost("ghosts-not-random", 60, replay=record(long_game(500), turn=70))],
        findings=[lost("late", 2)],
        review=[("p4", "ghosts-not-random")],
    ),
    student("14", KIM, findings=[lost("no-submission", 0)], graded=False),
)


@pytest.fixture
def open_class(visit, tmp_path):
    def write_and_open(results=CLASS, **device):
        write_reports(results, tmp_path)
        return visit(tmp_path / "index.html", **device)

    return write_and_open


def listed(tab):
    return tab.locator("#students tbody th a").all_text_contents()


def test_the_table_sorts_by_keyboard_as_numbers_with_no_grade_last(open_class):
    tab = open_class()
    assert listed(tab) == [ALEX, KIM, SAM, ZOE]
    tab.get_by_role("button", name="Total").press("Enter")
    assert listed(tab) == [SAM, ZOE, ALEX, KIM]
    tab.keyboard.press("Space")
    assert listed(tab) == [ALEX, ZOE, SAM, KIM]
    assert tab.text_content("th[aria-sort=descending]").startswith("Total")


def test_search_ignores_accents_case_and_word_order(open_class):
    tab = open_class()
    tab.keyboard.press("/")
    tab.keyboard.type("example, ZOE")
    assert listed(tab) == [ZOE]
    tab.get_by_role("searchbox").fill("14")
    assert listed(tab) == [KIM]
    tab.keyboard.type("9")
    assert tab.get_by_role("status").text_content() == "Nobody matches"


def test_a_bar_a_mistake_or_a_status_narrows_the_table(open_class):
    tab = open_class()
    tab.get_by_label("60 to 70: 1 student").click()
    assert listed(tab) == [ZOE]
    tab.locator("#mistakes summary").first.press("Enter")
    tab.get_by_role("button", name="List the 2 students").press("Enter")
    assert listed(tab) == [SAM, ZOE]
    tab.get_by_label("Which students").select_option(label="Late (1)")
    assert listed(tab) == [SAM]


def test_the_table_leads_to_the_review_item_and_its_command(open_class, tmp_path):
    tab = open_class(permissions=["clipboard-read", "clipboard-write"])
    tab.locator("#students").get_by_role("link", name="Review").press("Enter")
    assert tab.get_by_text("For the staff: ghosts-not-random.").is_visible()
    tab.get_by_label("Copy the command: Keep").click()
    tab.get_by_text("Copied").wait_for()
    command = f"""pacgrade override {tmp_path} 'a #1?' --problem p4 --keep --reason "...\""""
    assert tab.evaluate("navigator.clipboard.readText()") == command


def test_the_commands_of_a_copied_folder_name_the_copy(visit, tmp_path):
    write_reports(CLASS, tmp_path / "first")
    copy = shutil.copytree(tmp_path / "first", tmp_path / "Zo\xeb's $copy #2")
    commands = visit(copy / "index.html").locator(".command code").all_text_contents()
    assert [shlex.split(command)[2] for command in commands] == [str(copy)] * 3


def test_going_back_keeps_the_sorting_the_filter_and_the_search(open_class):
    tab = open_class()
    for _ in range(2):
        tab.get_by_role("button", name="Total").click()
    tab.get_by_label("Which students").select_option(label="Moves not sorted (2)")
    tab.get_by_role("searchbox").fill("ample")
    tab.locator("#students").get_by_role("link", name=ZOE).click()
    tab.go_back()
    assert (listed(tab), tab.get_by_role("searchbox").input_value()) == ([ZOE, SAM], "ample")


def test_a_name_opens_feedback_whose_replays_work_apart(open_class):
    tab = open_class()
    tab.locator("#students").get_by_role("link", name=SAM).click()
    tab.wait_for_selector("#p1 canvas")
    assert tab.locator(".marks .points:not(span)").all_text_contents() == [
        "7 / 40",
        "0 / 60",
        "-2",
        "5 / 100",
    ]
    tab.locator("#p4 summary").press("Enter")
    tab.wait_for_selector("#p4 canvas")
    tab.keyboard.press("Tab")
    tab.keyboard.press("ArrowRight")
    assert tab.locator(".turn").all_text_contents() == ["Turn 4 of 4", "Turn 71 of 500"]


def test_both_pages_fit_a_phone(open_class):
    tab = open_class(**PHONE, color_scheme="dark")
    tab.evaluate("document.querySelectorAll('details').forEach((box) => box.open = true)")
    assert fits_sideways(tab)
    tab.locator("#students").get_by_role("link", name=ZOE).tap()
    tab.wait_for_selector("canvas")
    assert fits_sideways(tab)


def test_names_and_program_output_stay_text(open_class):
    hostile = student(
        MARKUP,
        p1=[lost(MARKUP, 1, f"{MARKUP} in a line\n  {MARKUP}\n`{MARKUP}` as code:")],
        review=[(None, MARKUP)],
    )
    tab = open_class(marked(hostile, notes=[MARKUP]))
    assert (listed(tab), tab.locator("img").count()) == ([MARKUP], 0)
    tab.locator("#students tbody th a").click()
    assert (tab.text_content("h1 >> nth=0"), tab.locator("img").count()) == (MARKUP, 0)
    assert tab.locator(".message > *").all_text_contents() == [
        f"{MARKUP} in a line",
        f"  {MARKUP}",
        f"{MARKUP} as code:",
    ]


def test_a_class_in_which_nobody_submitted_has_a_page(open_class):
    tab = open_class(marked(CLASS.students[3]))
    assert tab.get_by_text("leave out 1 with no submission").is_visible()
    assert tab.get_by_text("Nothing needs a person").is_visible()


@pytest.mark.slow
def test_a_class_of_2000_is_searched_whole_and_shown_in_part(open_class):
    tab = open_class(large_class(2000))
    assert len(listed(tab)) == 250
    assert tab.get_by_role("status").text_content() == "The first 250 of 2000 students"
    assert tab.get_by_text("200 items to review, for 200 students").is_visible()
    tab.fill("[type=search]", "student 1990")
    assert listed(tab) == ["Student 1990"]
    tab.click("#students .chip")
    assert "Student 1990" in tab.locator(".entry[open] summary:visible").text_content()
    tab.fill("[type=search]", "19")
    tab.fill("[type=search]", "")
    tab.click("text=Show the other 1750")
    assert len(listed(tab)) == 2000


def test_going_back_keeps_the_table_after_a_link_within_the_page(open_class):
    tab = open_class()
    tab.get_by_role("button", name="Total").click()
    tab.get_by_role("searchbox").fill("ample")
    tab.get_by_role("navigation").get_by_role("link", name="Students").click()
    tab.locator("#students").get_by_role("link", name=ZOE).click()
    tab.go_back()
    assert (listed(tab), tab.get_by_role("searchbox").input_value()) == ([SAM, ZOE, ALEX, KIM], "ample")


def with_report(result, points):
    waiting = [ReviewItem("report", "unmarked-part", "")] if points is None else []
    problems = {**result.problems, "report": ProblemResult("Report", points, 10, 0, [])}
    total = None if waiting else result.total + points
    return replace(result, problems=problems, total=total, out_of=110, review=[*result.review, *waiting])


def test_until_the_reports_are_marked_there_are_subtotals_and_the_parts_are_listed_apart(open_class):
    tab = open_class(
        marked(
            with_report(student("11", ZOE, p1=[lost("odd", 30)]), None),
            with_report(student("12", ALEX, p1=[lost("odd", 10)], review=[("p1", "odd")]), None),
            with_report(student("13", SAM, p1=[lost("odd", 20)]), 9),
        )
    )
    assert tab.locator(".tiles b").all_text_contents() == ["80", "80", "0 of 3", "1 item"]
    assert tab.locator("#review .entry").count() == 1
    assert tab.locator("#students tbody td:nth-of-type(1)").all_text_contents() == ["90", "80", "70"]
    tab.locator("#review").get_by_role("button", name="List the 2 students").click()
    assert listed(tab) == [ALEX, ZOE]
    tab.locator("#students").get_by_role("link", name=ZOE).click()
    assert tab.text_content(".total") == "70 out of 100 so far"
    assert tab.locator(".notice").all_text_contents() == ["Report (10 points) is not marked yet."]


def test_a_groups_item_is_listed_once(open_class):
    first = student("11", ZOE, review=[("p4", "group-marks-differ")])
    second = replace(student("12", ALEX), review=[replace(first.review[0], listed_under="11")])
    assert open_class(marked(first, second)).locator("#review .entry bdi").first.text_content() == ZOE
    assert len(review_queue([first, second])) == 1


def test_a_known_mistake_is_listed_once_whether_or_not_an_edit_was_found():
    cause, edits = [Part("cause", "k counts turns.")], [Change("p4.py", 1, "a", "b")]
    findings = [
        Explanation("k-counts-turns", "", 4, title="Off by one", edits=edits),
        Explanation("k-counts-turns", "", 9, title="Depth in turns", parts=cause),
        Explanation("crashed", "", 4, title="A wrong name", edits=edits),
        Explanation("crashed", "", 9, parts=cause),
    ]
    mistakes = Overview([student(str(id), p4=[each]) for id, each in enumerate(findings)]).mistakes
    assert [(each.title, len(each.students)) for each in mistakes] == [
        ("Depth in turns", 2),
        ("Crashed", 1),
        ("A wrong name", 1),
    ]
