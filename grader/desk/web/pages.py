"""The desk's pages. None of them changes anything."""

import io
import json
from collections import Counter
from urllib.parse import quote, unquote

from flask import Blueprint, current_app, g, jsonify, request, send_file
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response

from grader.appeals import open_results
from grader.desk import drafts, files
from grader.desk.fixes import mended_files
from grader.desk.listing import standing_of
from grader.desk.queue import Selection
from grader.desk.suggestions import held_back, suggest
from grader.desk.web.highlighting import highlighted
from grader.desk.web.state import Desk, asked_item, at_desk, link, link_to, selection, who
from grader.marking.errors import SetupError
from grader.marking.marks.decisions import Comment, Override, RubricChange
from grader.marking.marks.overrides import diff_of
from grader.marking.marks.parts import rubric_of
from grader.marking.results import FORMAT, Results, StudentResult
from grader.marking.store.ledger import Entry
from grader.marking.writing import encoded
from grader.reports.feedback import feedback_page
from grader.reports.rendering import templates_of
from grader.reports.wording import outcomes, queue_size
from grader.student.text import printable
from grader.student.watch import page as player

routes = Blueprint("pages", __name__)

_TEMPLATES = templates_of("grader.desk.web", "grader.reports")
_TEMPLATES.globals.update(link=link, link_to=link_to, player=player, diff_of=diff_of, signature="")
_MOST_LISTED = 500
_LATEST_SHOWN = 15


@routes.record_once
def compile_ahead(_: object) -> None:
    """Compile the templates and the highlighter at the start, so that the first item opens like the rest."""
    for template in _TEMPLATES.list_templates():
        _TEMPLATES.get_template(template)
    highlighted("")


@routes.before_request
def ask_for_a_name() -> Response | None:
    is_page = request.endpoint in ("pages.queue", "pages.item")
    return name() if is_page and not who() else None


@routes.get("/name")
def name() -> Response:
    return _render("name.html", None)


@routes.get("/")
def queue() -> Response:
    with at_desk() as desk:
        marked, chosen = desk.marked, selection()
        items, everything = desk.queue.items(chosen), desk.queue.items(Selection())
        rows = [
            (item, json.dumps([item.student, item.problem, desk.sight(marked.find(item.student))]))
            for item in items[:_MOST_LISTED]
        ]
        place = unquote(request.cookies.get(desk.place_cookie, ""))
        actions = sorted(marked.decisions.actions.values(), key=lambda action: action[0].when, reverse=True)
        return _render(
            "queue.html",
            desk,
            size=queue_size(len(items), len({item.student for item in items})),
            rows=rows,
            unlisted=len(items) - len(rows),
            chosen=chosen,
            causes=Counter(item.cause for item in everything),
            titles={item.cause: item.title for item in everything},
            place=place if place.startswith("/item?") else "",
            latest=[action[0] for action in actions[:_LATEST_SHOWN]],
        )


@routes.get("/item")
def item() -> Response:
    with at_desk() as desk:
        marked, chosen = desk.marked, selection()
        entry, problem = asked_item(desk)
        result, decisions, part = marked.result(entry), marked.decisions, marked.part(problem)
        waiting = desk.queue.item(result.id, problem)
        alike = Selection(waiting.cause, "", chosen.share, chosen.shares) if waiting and not part else None
        conflicts = [
            rivals
            for rivals in decisions.conflicts(result.id)
            if (rivals[0].problem if isinstance(rivals[0], Override) else None) == problem
        ]
        as_judged = decisions.narrowed(result.id, lambda each: not isinstance(each, Override | Comment))
        response = _render(
            "item.html",
            desk,
            student=result,
            entry=entry,
            problem=problem,
            part=part,
            questions=[each for each in result.review if each.problem == problem],
            as_judged=marked.result(entry, as_judged),
            suggestion=suggest(marked, result, problem, desk.queue.twins(entry)),
            held_back=held_back(result, problem) if problem else 0,
            decided=decisions.override(result.id, problem),
            fixed_total=(total := decisions.override(result.id, None)) and total.points is not None,
            lacking=files.lacking(part, [*entry.documents, *marked.code(entry)]) if part else [],
            conflicts=conflicts,
            rubric=rubric_of(part, decisions) if part else {},
            rubric_conflicts=[
                rivals
                for rivals in decisions.conflicts(None)
                if isinstance(rivals[0], RubricChange) and rivals[0].part == problem
            ],
            history=decisions.about(result.id),
            saved=drafts.saved_comments(decisions),
            sight=desk.sight(entry),
            waiting=waiting,
            left=desk.queue.count(chosen),
            alike=desk.queue.count(alike) if alike else 0,
            earlier=desk.queue.beside(result.id, problem, chosen, backwards=True),
            later=desk.queue.beside(result.id, problem, chosen),
            **_files_pane(desk, entry, result, problem),
        )
    here = link("/item", student=result.id, problem=problem)
    response.set_cookie(desk.place_cookie, quote(here), max_age=90 * 24 * 3600, httponly=True, samesite="Lax")
    return response


def _files_pane(desk: Desk, entry: Entry, result: StudentResult, problem: str | None) -> dict[str, object]:
    """The student's files, and the one to show: a document, or code with any fix that is being tried."""
    marked, part = desk.marked, desk.marked.part(problem)
    fix = desk.fixes.get(request.args.get("fix", ""))
    fix = fix if fix and fix.entry == entry else None
    code = marked.code(entry)
    first, line = next(iter(code), ""), 0
    if not part and (at_issue := problem or files.problem_in_question(result)):
        first, line = files.line_in_question(marked, result, at_issue, code)
        code = {first: b""} | code  # so that a missing file can be typed in
    elif part and part.files:
        named = [name for name in code if name in part.files]
        first = next(iter([*named, *files.documents_for(part, entry)]), first if part.is_of_code else "")
    shown = request.args.get("file", first)
    pane: dict[str, object] = {"code_files": sorted(code), "file": shown, "fix": fix, "kind": None}
    if shown in code:
        text = files.source_text((code | (fix.edited if fix else {}))[shown])
        edits = [edit.line for edit in fix.edits if edit.file == shown] if fix else []
        comments = [each for each in marked.decisions.in_force(result.id, Comment) if each.file == shown]
        line = edits[0] if edits else line if shown == first else 0
        mended = {} if fix else mended_files(code, result, problem)
        return pane | {
            "kind": "code",
            "mended": mended,
            "to_edit": files.source_text(mended[shown]) if shown in mended else text,
            "text": text,
            "lines": highlighted(text),
            "line": line,
            "comments": comments,
        }
    if shown in entry.documents:
        data = marked.document(entry, shown)
        words = files.document_text(shown, data)
        return pane | {
            "kind": "pdf" if files.is_pdf(shown, data) else "text" if words else "other",
            "words": words,
        }
    return pane


@routes.get("/document")
def document() -> Response:
    """A PDF goes to the browser's own viewer. Anything else is only ever a download."""
    with at_desk() as desk:
        entry, name = asked_item(desk)[0], request.args.get("file", "")
        data = (
            desk.marked.document(entry, name)
            if name in entry.documents
            else desk.marked.code(entry).get(name)
        )
    if data is None:
        raise SetupError(f"{entry.submission.name} has no file {printable(name)}.")
    is_shown = files.is_pdf(name, data) and "download" not in request.args
    kind = "application/pdf" if is_shown else "application/octet-stream"
    return send_file(io.BytesIO(data), kind, not is_shown, name.rpartition("/")[2], conditional=False)


@routes.get("/feedback")
def feedback() -> Response:
    """The page that the student will get, as it now stands, kept apart from the desk by a sandbox."""
    with at_desk() as desk:
        result, marking = desk.marked.result(asked_item(desk)[0]), desk.marked.marking
    page = feedback_page(Results(FORMAT, marking.title, marking.partial, [], [result]), result)
    headers = {"Content-Security-Policy": "sandbox allow-scripts"}
    return Response(encoded(page), mimetype="text/html", headers=headers)


@routes.get("/games")
def games() -> Response:
    with at_desk() as desk:
        entry, problem = asked_item(desk)
        calls = desk.marked.games(entry, problem or "")
    number, rerun, replay = request.args.get("number", type=int), None, None
    if number is not None:
        with open_results(desk.marked.folder) as marked:
            rerun = marked.play_again(entry, problem or "", number)
        replay = rerun.replay or desk.replay_of(rerun.text)
    values = {"entry": entry, "problem": problem, "calls": calls, "number": number}
    filtering = {"outcomes": outcomes(calls), "outcome": request.args.get("outcome", "")}
    with at_desk() as desk:
        return _render("games.html", desk, rerun=rerun, replay=replay, **values, **filtering)


@routes.get("/status")
def status() -> Response:
    with at_desk() as desk:
        return jsonify(
            behind=desk.publisher.is_behind, fault=desk.publisher.fault, lines=desk.publisher.lines
        )


@routes.app_errorhandler(SetupError)
@routes.app_errorhandler(OSError)
@routes.app_errorhandler(HTTPException)
def refusal(error: Exception) -> Response:
    message, code = (error.description, error.code) if isinstance(error, HTTPException) else (str(error), 400)
    response = (
        jsonify(error=message) if request.method == "POST" else _render("refusal.html", None, message=message)
    )
    response.status_code = code or 400
    return response


def _render(template: str, desk: Desk | None, **values: object) -> Response:
    if desk:
        decisions = desk.marked.decisions
        values |= {
            "marking": desk.marked.marking,
            "decisions": decisions,
            "standing_of": standing_of,
            "last": drafts.last_action(decisions, who()),
        }
    page = _TEMPLATES.get_template(template).render(nonce=g.nonce, who=who(), request=request, **values)
    return current_app.response_class(encoded(page), mimetype="text/html")
