"""What the desk's forms do. Each answers with where to go, or which parts of the page to fetch again."""

import json
import os
import secrets
from collections.abc import Sequence
from urllib.parse import quote

from flask import Blueprint, abort, jsonify, request
from werkzeug.wrappers import Response

from grader.appeals import open_results
from grader.desk import drafts
from grader.desk.fixes import Fix, as_source, mended_files
from grader.desk.web.state import NAME_COOKIE, Desk, asked_item, at_desk, link, link_to, selection, who
from grader.lms.sheet import number
from grader.marking.errors import SetupError
from grader.marking.marks.decisions import Decision, Override, SavedComment
from grader.marking.store.ledger import Entry
from grader.student.text import printable
from grader.workflow import deciding, remarking
from grader.workflow.deciding import staff_name

routes = Blueprint("forms", __name__)

_CORES = os.cpu_count() or 1
_MOST_FIXES_KEPT = 100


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
        entry, problem = asked_item(desk)
        seen, marked = desk.seen(entry, request.form["sight"]), desk.marked
        basis = {"rubric": request.form.getlist("rubric")} if marked.part(problem) else {}
        mark = deciding.draft(
            marked, entry, problem, _number("points"), request.form["reason"], seen, **basis
        )
        saved = [SavedComment(text=mark.reason)] if "remember" in request.form and mark.reason else []
        _save(desk, [mark, *saved], seen)
        return _go_on(desk, entry, problem)


@routes.post("/decide-many")
def decide_many() -> Response:
    with at_desk() as desk:
        marks, seen, points = [], set(), _number("points")
        for student, problem, sight in map(_ticked, request.form.getlist("item")):
            entry = desk.marked.find(student)
            shown = desk.seen(entry, sight)
            marks.append(deciding.draft(desk.marked, entry, problem, points, request.form["reason"], shown))
            seen |= shown
        if not marks:
            raise SetupError("No item is ticked.")
        if points and len({mark.out_of for mark in marks}) > 1:
            raise SetupError("These are worth different points. Choose one problem at a time.")
        _save(desk, marks, seen)
        return jsonify(go=link("/", cause=None))


@routes.post("/choose")
def choose() -> Response:
    """End a conflict, by making one of its decisions again."""
    with at_desk() as desk:
        entry, problem = asked_item(desk)
        seen, id = desk.seen(entry, request.form["sight"]), request.form["decision"]
        rivals = [each for some in desk.marked.decisions.conflicts(entry.submission.id) for each in some]
        here = [each for each in rivals if (each.problem if isinstance(each, Override) else None) == problem]
        if not (chosen := [each for each in here if each.id == id]):
            raise SetupError("Someone has settled this conflict already. Reload the page.")
        _save(desk, chosen, seen)
        return _go_on(desk, entry, problem)


@routes.post("/undo")
def undo() -> Response:
    with at_desk() as desk:
        taking_back = drafts.undo(desk.marked.decisions, request.form["decision"])
        first, *others = desk.marked.decisions.actions[taking_back.undoes]
        _save(desk, [taking_back], ())
        if isinstance(first, Override) and any(isinstance(each, Override) for each in others):
            return jsonify(go=link("/"))
        if first.about and first.table != "comment":
            problem = first.problem if isinstance(first, Override) else None
            return jsonify(go=link("/item", student=first.about, problem=problem))
        return jsonify(renew=["files", "rubric", "saved", "history", "last"])


@routes.post("/adjust")
def adjust() -> Response:
    with at_desk() as desk:
        entry, form = asked_item(desk)[0], request.form
        change = drafts.adjustment(entry, form["kind"], _number("amount"), form["reason"])
        _save(desk, [change], desk.seen(entry, form["sight"]))
        return jsonify(go=link("/item", student=entry.submission.id))


@routes.post("/comment")
def comment() -> Response:
    with at_desk() as desk:
        (entry, problem), form = asked_item(desk), request.form
        desk.seen(entry, form["sight"])
        remark = drafts.comment(desk.marked, entry, problem, form["file"], _whole("line"), form["text"])
        _save(desk, [remark], ())
        return jsonify(renew=["files", "history", "last"], file=remark.file)


@routes.post("/rubric")
def rubric() -> Response:
    with at_desk() as desk:
        (entry, problem), form = asked_item(desk), request.form
        part = drafts.part_named(desk.marked, problem)
        change = drafts.rubric_item(desk.marked, part, form.get("item"), _number("cost"), form["text"])
        id = _save(desk, [change], desk.seen(entry, form["sight"]))
        return jsonify(renew=["rubric", "last"], seen=id)


@routes.post("/try")
def try_fix() -> Response:
    with at_desk() as desk:
        (entry, problem), form = asked_item(desk), request.form
        desk.seen(entry, form["sight"])
        earlier = desk.fixes.get(form.get("fix", ""))
        if earlier and earlier.entry == entry:
            edited = earlier.edited
        else:
            edited = mended_files(desk.marked.code(entry), desk.marked.result(entry), problem)
        problems = [problem] if problem and "everywhere" not in form else []
        fix = Fix(desk.marked, entry, edited | {form["file"]: as_source(form["text"])}, problems)
    fix.run(_CORES)
    with at_desk() as desk:
        id = secrets.token_hex(8)
        desk.fixes = dict([*desk.fixes.items(), (id, fix)][-_MOST_FIXES_KEPT:])
    return jsonify(renew=["files"], file=form["file"], fix=id)


@routes.post("/slip")
def slip() -> Response:
    """The score comes from the fix that the desk ran, never from the form."""
    with at_desk() as desk:
        (entry, problem), form = asked_item(desk), request.form
        seen, fix = desk.seen(entry, form["sight"]), desk.fixes.get(form["fix"])
        if not fix or fix.entry != entry:
            raise SetupError("The desk no longer has this fix. Try it again.")
        slips = _whole("slips") if form["slips"].strip() else None
        _save(desk, fix.decisions(desk.marked, form["reason"], slips, seen), seen)
        return _go_on(desk, entry, problem)


@routes.post("/remark")
def remark() -> Response:
    """Run a student's code again, as the class's edition or another."""
    with at_desk() as desk:
        entry, problem = asked_item(desk)
        seen, edition = desk.seen(entry, request.form["sight"]), request.form.get("edition")
    with open_results(desk.marked.folder) as marked:
        if not edition:
            marked.remark(entry, None, _CORES, lambda fraction: None)
            return jsonify(go=link("/item", student=entry.submission.id, problem=problem))
        choice = remarking.judge_as(marked, entry, edition, _CORES, lambda fraction: None)
    with at_desk() as desk:
        _save(desk, [choice], seen)
        return jsonify(go=link("/item", student=entry.submission.id))


def _save(desk: Desk, decisions: Sequence[Decision], seen: set[str] | tuple[()]) -> str:
    id = deciding.decide(desk.marked, decisions, who(), seen)
    desk.catch_up()
    return id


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


def _ticked(value: str) -> tuple[str, str | None, str]:
    try:
        student, problem, sight = json.loads(value)
    except (ValueError, TypeError):
        abort(400)
    return str(student), problem and str(problem), str(sight)
