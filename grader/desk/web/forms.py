"""What the desk's forms do. Each answers with where to go; with nothing, the page is fetched again."""

import json
import os
from collections.abc import Sequence
from urllib.parse import quote

from flask import Blueprint, abort, jsonify, request
from werkzeug.wrappers import Response

from grader.appeals import open_results
from grader.desk import drafts
from grader.desk.fixes import Fix, as_source, mended_files
from grader.desk.listing import in_words
from grader.desk.queue import rivals_on
from grader.desk.web.state import NAME_COOKIE, Desk, asked_item, at_desk, link, link_to, selection, who
from grader.lms.sheet import number
from grader.marking.errors import SetupError
from grader.marking.marks.decisions import Decision, Override, SavedComment
from grader.marking.store.ledger import Entry
from grader.student.text import printable
from grader.workflow import deciding, remarking
from grader.workflow.deciding import as_reason, staff_name

routes = Blueprint("forms", __name__)

_CORES = os.cpu_count() or 1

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
def decide() -> Response:
    with at_desk() as desk:
        (entry, problem, seen), marked, form = _shown(desk), desk.marked, request.form
        basis = {"rubric": form.getlist("rubric")} if marked.part(problem) else {}
        mark = deciding.draft(marked, entry, problem, _number("points"), form["reason"], seen, **basis)
        saved = [SavedComment(text=mark.reason)] if "remember" in form and mark.reason else []
        _save(desk, [mark, *saved], seen)
        return _go_on(desk, entry, problem)


@routes.post("/decide-many")
def decide_many() -> Response:
    with at_desk() as desk:
        items, points, reason = _ticked(desk), _number("points"), request.form["reason"]
        marks = [deciding.draft(desk.marked, entry, id, points, reason, seen) for entry, id, seen in items]
        if points and len({mark.out_of for mark in marks}) > 1:
            raise SetupError("These are worth different points. Choose one problem at a time.")
        _save(desk, marks, {id for _, _, seen in items for id in seen})
        return jsonify(go=link("/", cause=None))


@routes.post("/choose")
def choose() -> Response:
    """End a conflict, by making one of its decisions again."""
    with at_desk() as desk:
        entry, problem, seen = _shown(desk)
        rivals = rivals_on(desk.marked.decisions, entry.submission.id, problem)
        if not (chosen := [each for each in rivals if each.id == request.form["decision"]]):
            abort(409, "Someone has settled this conflict already.")
        _save(desk, chosen, seen)
        return _go_on(desk, entry, problem)


@routes.post("/undo")
def undo() -> Response:
    """Take an action back. If that opens one item again, go there."""
    with at_desk() as desk:
        taking_back = drafts.undo(desk.marked.decisions, request.form["decision"])
        marks = [e for e in desk.marked.decisions.actions[taking_back.undoes] if isinstance(e, Override)]
        _save(desk, [taking_back], set())
        items = [item for each in marks if (item := desk.queue.item(each.about, each.problem))]
        said = f"You {in_words(desk.marked, taking_back)}"
        return jsonify(go=link_to(items[0])) if len(items) == 1 else jsonify(said=said)


@routes.post("/adjust")
def adjust() -> Response:
    with at_desk() as desk:
        (entry, _, seen), form = _shown(desk), request.form
        return _save(
            desk,
            [drafts.adjustment(desk.marked, entry, form["kind"], _number("amount"), form["reason"])],
            seen,
        )


@routes.post("/comment")
def comment() -> Response:
    with at_desk() as desk:
        (entry, problem, seen), form = _shown(desk), request.form
        remark = drafts.comment(desk.marked, entry, problem, form["file"], _whole("line"), form["text"])
        return _save(desk, [remark], seen)


@routes.post("/remove-saved-comment")
def remove_saved_comment() -> Response:
    with at_desk() as desk:
        return _save(desk, [SavedComment(text=as_reason(request.form["text"]), removed=True)], set())


@routes.post("/rubric")
def rubric() -> Response:
    with at_desk() as desk:
        (_, problem, seen), form = _shown(desk), request.form
        part = drafts.part_named(desk.marked, problem)
        change = drafts.rubric_item(desk.marked, part, form.get("item"), _number("cost"), form["text"])
        return _save(desk, [change], seen)


@routes.post("/try")
def try_fix() -> Response:
    with at_desk() as desk:
        (entry, problem, _), form = _shown(desk), request.form
        earlier, key = desk.fix(entry, problem), desk.fix_key(entry, problem)
        edited = earlier.edited if earlier else mended_files(desk.marked, entry, problem)
        problems = [problem] if problem and "everywhere" not in form else []
        fix = Fix(desk.marked, entry, edited | {form["file"]: as_source(form["text"])}, problems)
    fix.run(_CORES)
    desk.fixes[key] = fix
    return jsonify({})


@routes.post("/slip")
def slip() -> Response:
    """Count a fix, or drop it. The score comes from the fix that the desk ran, never from the form."""
    with at_desk() as desk:
        (entry, problem, seen), form = _shown(desk), request.form
        if not (fix := desk.fix(entry, problem)) or fix.id != form["fix"]:
            abort(409, "The desk no longer has the fix that this page showed. Score it again.")
        if "drop" not in form:
            slips = _whole("slips") if form["slips"] else None
            _save(desk, fix.decisions(desk.marked, form["reason"], slips, seen), seen)
        del desk.fixes[desk.fix_key(entry, problem)]
        return jsonify({}) if "drop" in form else _go_on(desk, entry, problem)


@routes.post("/remark")
def remark() -> Response:
    """Run the code of one student, or of those ticked, again: as the class's edition or another."""
    with at_desk() as desk:
        items = [_shown(desk)] if "student" in request.args else _ticked(desk)
    with open_results(desk.marked.folder) as marked:
        entries = {entry.submission.id: entry for entry, _, _ in items}.values()
        if not (edition := request.form.get("edition")):
            for entry in entries:
                marked.remark(entry, None, _CORES, lambda fraction: None)
            return jsonify({})
        choices = [remarking.judge_as(marked, each, edition, _CORES, lambda _: None) for each in entries]
    with at_desk() as desk:
        return _save(desk, choices, {id for _, _, seen in items for id in seen})


def _shown(desk: Desk) -> Shown:
    entry, problem = asked_item(desk)
    return entry, problem, desk.seen(entry, problem, request.form["page_version"])


def _ticked(desk: Desk) -> list[Shown]:
    items: list[Shown] = []
    for student, problem, page_version in map(json.loads, request.form.getlist("item")):
        entry = desk.marked.find(student)
        items.append((entry, problem, desk.seen(entry, problem, page_version)))
    if not items:
        raise SetupError("No item is ticked.")
    return items


def _save(desk: Desk, decisions: Sequence[Decision], seen: set[str]) -> Response:
    deciding.decide(desk.marked, decisions, who(), seen)
    desk.catch_up()
    return jsonify({})


def _go_on(desk: Desk, entry: Entry, problem: str | None) -> Response:
    """Go to the next item, unless this one is still open, as after a conflict."""
    id = entry.submission.id
    return jsonify(go=link_to(desk.queue.item(id, problem) or desk.queue.beside(id, problem, selection())))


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
