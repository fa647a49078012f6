"""What the desk's forms do. Each answers with where to go; with nothing, the page is fetched again."""

import json
import os
from collections.abc import Sequence
from urllib.parse import quote

from flask import Blueprint, abort, jsonify, request
from werkzeug.wrappers import Response

from grader.desk import drafts
from grader.desk.fixes import Fix, as_source, mended_files
from grader.desk.listing import in_words
from grader.desk.queue import Selection, rivals_on
from grader.desk.web.state import NAME_COOKIE, asked_item, desk, link, link_to, who
from grader.lms.sheet import number
from grader.marking.errors import SetupError
from grader.marking.marks.decisions import Decision, EditionChoice, Override, SavedComment
from grader.marking.store.ledger import Entry
from grader.student.text import printable
from grader.workflow.deciding import as_reason, decide, draft, staff_name

routes = Blueprint("forms", __name__)

Shown = tuple[Entry, str | None, set[str]]  # a student, a problem, and the decisions that the page showed


@routes.before_request
def insist_on_a_name() -> None:
    if not who() and request.endpoint != "forms.name":
        raise SetupError("Decisions are signed. Reload the page, and give your name.")


@routes.post("/name")
def name() -> Response:
    if not (given := request.form["name"].strip()):
        raise SetupError("Give your name, which goes on your decisions.")
    response = jsonify(go="/")
    response.set_cookie(NAME_COOKIE, quote(staff_name(given)), max_age=365 * 24 * 3600, samesite="Lax")
    return response


@routes.post("/decide")
def decide_one() -> Response:
    (entry, problem, seen), form = _shown(), request.form
    basis = {"rubric": form.getlist("rubric")} if desk.marked.part(problem) else {}
    mark = draft(desk.marked, entry, problem, _number("points"), form["reason"], seen, **basis)
    saved = [SavedComment(text=mark.reason)] if "remember" in form and mark.reason else []
    _save([mark, *saved], seen)
    return _go_on(entry, problem)


@routes.post("/decide-many")
def decide_many() -> Response:
    items, points, reason = _ticked(), _number("points"), request.form["reason"]
    marks = [draft(desk.marked, entry, problem, points, reason, seen) for entry, problem, seen in items]
    if points and len({mark.out_of for mark in marks}) > 1:
        raise SetupError("These are worth different points. Choose one problem at a time.")
    _save(marks, {id for _, _, seen in items for id in seen})
    return jsonify(go=link("/", cause=None))


@routes.post("/choose")
def choose() -> Response:
    """End a conflict, by making one of its decisions again."""
    entry, problem, seen = _shown()
    rivals = rivals_on(desk.marked.decisions, entry.submission.id, problem)
    if not (chosen := [each for each in rivals if each.id == request.form["decision"]]):
        abort(409, "Someone has settled this conflict already.")
    _save(chosen, seen)
    return _go_on(entry, problem)


@routes.post("/undo")
def undo() -> Response:
    """Take an action back. If that opens one item again, go there."""
    taking_back = drafts.undo(desk.marked.decisions, request.form["decision"])
    marks = [e for e in desk.marked.decisions.actions[taking_back.undoes] if isinstance(e, Override)]
    _save([taking_back], set())
    items = [item for each in marks if (item := desk.queue.item(each.about, each.problem))]
    said = f"You {in_words(desk.marked, taking_back)}"
    return jsonify(go=link_to(items[0])) if len(items) == 1 else jsonify(said=said)


@routes.post("/adjust")
def adjust() -> Response:
    (entry, _, seen), kind, reason = _shown(), request.form["kind"], request.form["reason"]
    return _save([drafts.adjustment(desk.marked, entry, kind, _number("amount"), reason)], seen)


@routes.post("/comment")
def comment() -> Response:
    (entry, problem, seen), file, text = _shown(), request.form["file"], request.form["text"]
    return _save([drafts.comment(desk.marked, entry, problem, file, _whole("line"), text)], seen)


@routes.post("/remove-saved-comment")
def remove_saved_comment() -> Response:
    return _save([SavedComment(text=as_reason(request.form["text"]), removed=True)], set())


@routes.post("/rubric")
def rubric() -> Response:
    (_, problem, seen), form = _shown(), request.form
    part, cost = drafts.part_named(desk.marked, problem), _number("cost")
    return _save([drafts.rubric_item(desk.marked, part, form.get("item"), cost, form["text"])], seen)


@routes.post("/try")
def try_fix() -> Response:
    (entry, problem, _), form = _shown(), request.form
    earlier, key = desk.fix(entry, problem), desk.fix_key(entry, problem)
    edited = earlier.edited if earlier else mended_files(desk.marked, entry, problem)
    problems = [problem] if problem and "everywhere" not in form else []
    fix = Fix(desk.marked, entry, edited | {form["file"]: as_source(form["text"])}, problems)
    desk.end_turn()
    fix.run(os.cpu_count() or 1)
    desk.fixes[key] = fix
    return jsonify({})


@routes.post("/slip")
def slip() -> Response:
    """Count a fix, or drop it. The score comes from the fix that the desk ran, never from the form."""
    (entry, problem, seen), form = _shown(), request.form
    if not (fix := desk.fix(entry, problem)) or fix.id != form["fix"]:
        abort(409, "The desk no longer has the fix that this page showed. Score it again.")
    if "drop" not in form:
        slips = _whole("slips") if form["slips"] else None
        _save(fix.decisions(desk.marked, form["reason"], slips, seen), seen)
    del desk.fixes[desk.fix_key(entry, problem)]
    return jsonify({}) if "drop" in form else _go_on(entry, problem)


@routes.post("/remark")
def remark() -> Response:
    """Start to mark one student, or those ticked: again, or as the edition that their item names.

    The choice of an edition is saved first. It holds the grade until the marking has finished.
    """
    items = [_shown()] if "student" in request.args else _ticked()
    asked, edition = [each.submission.id for each, _, _ in items], request.form.get("edition", "")
    if not (students := [id for id in dict.fromkeys(asked) if not desk.background.is_marking(id)]):
        abort(409, "This work is being marked already.")
    offered = {item.student for item in desk.queue.items(Selection(problem="all")) if item.edition == edition}
    if edition and not offered.issuperset(students):
        abort(409, "This work is not waiting to be marked as that edition.")
    if edition and (new := [id for id in students if id not in desk.unfinished()]):
        choices = [EditionChoice(student=id, assignment=edition) for id in new]
        _save(choices, {id for _, _, seen in items for id in seen})
    for id in students:
        desk.background.mark(id, edition)
    if "student" not in request.args:
        return jsonify(go=link("/", cause=None))
    return _go_on(*items[0][:2]) if edition else jsonify({})


@routes.post("/dismiss")
def dismiss() -> Response:
    """Stop showing how a student's marking ended, and any others that went well."""
    for id, task in list(desk.background.markings.items()):
        if task.ended and (id == request.form["marked"] or not task.fault):
            del desk.background.markings[id]
    return jsonify({})


def _shown() -> Shown:
    entry, problem = asked_item()
    return entry, problem, desk.seen(entry, problem, request.form["page_version"])


def _ticked() -> list[Shown]:
    ticked = map(json.loads, request.form.getlist("item"))
    if not (items := [(desk.marked.find(id), problem, version) for id, problem, version in ticked]):
        raise SetupError("No item is ticked.")
    return [(entry, problem, desk.seen(entry, problem, version)) for entry, problem, version in items]


def _save(decisions: Sequence[Decision], seen: set[str]) -> Response:
    decide(desk.marked, decisions, who(), seen)
    desk.catch_up()
    return jsonify({})


def _go_on(entry: Entry, problem: str | None) -> Response:
    """Go to the next item, unless this one still needs a person, as after a conflict."""
    id = entry.submission.id
    still_open = None if desk.background.is_marking(id) else desk.queue.item(id, problem)
    return jsonify(go=link_to(still_open or desk.beside(id, problem)))


def _number(field: str) -> float | None:
    if not (text := request.form.get(field, "").strip().replace("\N{MINUS SIGN}", "-")):
        return None
    digits = text[1:] if text[0] in "+-" else text
    if (size := number("0" + digits)) is None or not digits:
        raise SetupError(f"'{printable(text, 30)}' is not a number.")
    return -size if text[0] == "-" and size else size


def _whole(field: str) -> int:
    if (value := request.form.get(field, type=int)) is None or not 0 < value < 10**6:
        raise SetupError(f"Give the {field} as a whole number above 0.")
    return value
