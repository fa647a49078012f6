"""The item page opens, in a browser, for every cause for which the source can send work to review."""

import ast
import importlib
from dataclasses import replace

import pytest

from grader.appeals import open_results
from grader.desk import drafts
from grader.desk.queue import ReviewQueue, Selection
from grader.marking.marks.decisions import EditionChoice
from grader.marking.submission import Status
from grader.marking.verdict import Verdict
from grader.student.core.finding import Finding, Part, Place
from grader.workflow import deciding
from tests.fixtures.browser import PHONE, fits_sideways
from tests.helpers import ROOT

# These work their causes out from decisions and settings, so `stage` must bring each about in earnest.
WORKED_OUT = ("grader/marking/marks", "grader/workflow")
# Where the code stands among the arguments of each call that can raise a question.
PLACE_OF_CODE = {"Finding": 0, "ReviewItem": 1, "question_for_staff": 1, "for_review": 1}
# `replace(finding, question=...)` can ask about any finding. This one stands for those.
ANY_FINDING = "crashed"


def causes_in(*folders, calls=PLACE_OF_CODE):
    for path in (path for folder in folders for path in (ROOT / folder).rglob("*.py")):
        for call in (each for each in ast.walk(ast.parse(path.read_bytes())) if isinstance(each, ast.Call)):
            name = getattr(call.func, "id", None)
            if name in calls and (name != "Finding" or "question" in {k.arg for k in call.keywords}):
                yield from values_of(call.args[PLACE_OF_CODE[name]], path)


def values_of(code, path):
    """The texts and constants in an expression. It has none if it only passes a code on."""
    for node in ast.walk(code):
        if isinstance(node, ast.Constant):
            yield node.value
        elif isinstance(node, ast.Name) and node.id.isupper():
            module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
            yield getattr(importlib.import_module(module), node.id)


def add_student(marked, id, on_p2=None, **submission):
    """Add a copy of a student, with a finding on P2 or a change to the submission."""
    first = marked.find("12")
    jobs, who = first.jobs, replace(first.submission, id=id, name=id, **submission)
    if on_p2:
        jobs = jobs | {"p2": id}
        marked.ledger.keep_job(id, Verdict([on_p2], marked=on_p2.code != "marker-fault"), [])
    change(marked, entries=[*marked.marking.entries, replace(first, submission=who, original=who, jobs=jobs)])


def change(marked, **marking):
    marked.ledger.keep_marking(replace(marked.marking, **marking))
    marked.refresh()


def change_entry(marked, id, **entry):
    entries = [
        replace(each, **entry) if each.submission.id == id else each for each in marked.marking.entries
    ]
    change(marked, entries=entries)


def join_group(marked, *ids):
    for id in ids:
        change_entry(marked, id, submission=replace(marked.find(id).submission, group="Team"))


def stage(marked):
    """Bring about each cause that is worked out."""

    def decide(id, problem, points, seen=None, **basis):
        draft = deciding.draft(marked, marked.find(id), problem, points, "Seen.", seen, **basis)
        return deciding.decide(marked, [draft], "Bob", seen)

    settings = marked.marking.settings
    policy = settings.policy.model_copy(update={"drafts": "review"})
    change(marked, settings=settings.model_copy(update={"policy": policy}))
    add_student(marked, "draft", status=Status.DRAFT)
    add_student(marked, "late", seconds_late=None)
    decide("late", "report", 5)
    add_student(marked, "edition", Finding("missing-function", "No.", 1, question="?", edition="pacman-2023"))
    deciding.decide(marked, [EditionChoice(student="chosen", assignment="pacman-2023")])
    add_student(marked, "chosen")
    for problem in (None, "p2", "report"):
        add_student(marked, f"conflict-{problem}")
        for points in (1, 2):
            decide(f"conflict-{problem}", problem, points, seen=())
        decide("13", problem, 3)
    change_entry(marked, "13", work=marked.find("11").work, documents=marked.find("11").documents)
    item = deciding.decide(marked, [drafts.rubric_item(marked, marked.part("report"), "x", 1, "Gone.")])
    decide("11", "report", None, rubric=["x"])
    deciding.decide(marked, [drafts.undo(marked.decisions, item)])
    decide("14", "report", None, rubric=["no-results"])
    for cost in (1, 2):
        rival = drafts.rubric_item(marked, marked.part("report"), "no-results", cost, None)
        deciding.decide(marked, [rival], seen=())
    for id, points in (("left", 4), ("stayed", 5)):
        add_student(marked, id)
        decide(id, "report", points)
    join_group(marked, "left", "stayed")
    add_student(marked, "renamed")
    change_entry(marked, "renamed", former_ids=("left",))


@pytest.mark.slow
@pytest.mark.usefixtures("no_reports")
def test_the_item_page_opens_for_every_cause(out, serve, sit_down, monkeypatch):
    monkeypatch.setattr("grader.desk.web.background.Background.mark", lambda *_: None)
    on_submission = {*causes_in("grader/marking/intake"), *causes_in("grader", calls=["for_review"])}
    worked_out = set(causes_in(*WORKED_OUT)) - on_submission
    found = {ANY_FINDING, *causes_in("grader", "labs")} - worked_out
    assert {"override-is-older", "conflict"} <= worked_out and {"similar-name", "marker-fault"} <= found
    with open_results(out) as marked:
        stage(marked)
        for code in sorted(found):
            evidence = {"details": (Part("remedy", "Look."),), "place": Place("p2.py", 2, "")}
            finding = Finding(code, "Seen.", question="Is it right?")
            if code in on_submission:
                add_student(marked, code, findings=(finding,))
            else:
                add_student(marked, code, replace(finding, cost=0.5, **evidence))
        items = ReviewQueue(marked).items(Selection())
    one_of_each = {(item.cause, item.problem): item for item in items}.values()
    assert {code for item in one_of_each for code in item.cause.split("+")} == worked_out | found
    tab = sit_down(serve(out), **PHONE)
    for item in one_of_each:
        assert tab.goto(f"/item?student={item.student}&problem={item.problem or ''}").ok, item
        assert item.title in tab.text_content("#decision .dim")
        assert tab.text_content("#decision h2").strip()
        assert tab.locator("#decision button:visible").count() and fits_sideways(tab), item
        assert tab.request.get("/", params={"cause": item.cause}).ok, item


@pytest.mark.slow
@pytest.mark.usefixtures("no_reports")
def test_a_groups_marks_that_differ_are_one_item_which_one_decision_settles(out, serve, sit_down):
    with open_results(out) as marked:
        for id, points in (("a", 4), ("b", 5)):
            add_student(marked, id)
            marked.override(marked.find(id), "report", points, "Seen.")
        join_group(marked, "a", "b")
    tab = sit_down(serve(out))
    tab.goto("/?cause=group-marks-differ")
    assert (tab.locator(".items li").count(), tab.locator("[name=item]").count()) == (1, 0)
    tab.click(".items a")
    tab.get_by_text("One mark goes to the whole group: a; b.").wait_for()
    tab.fill("[name=points]", "7")
    with tab.expect_navigation():
        tab.click("#save")
    assert tab.text_content("h1") == "Nothing to review"
    with open_results(out) as marked:
        assert [marked.result(marked.find(id)).problems["report"].points for id in "ab"] == [7, 7]
        assert marked.decisions.conflicts("b") == []
