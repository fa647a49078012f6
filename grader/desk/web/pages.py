"""The desk's pages. None of them changes anything."""

import io
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from urllib.parse import quote, unquote

from flask import Blueprint, current_app, g, jsonify, request, send_file
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response

from grader.appeals import open_results
from grader.desk import drafts, files
from grader.desk.fixes import mended_files
from grader.desk.listing import in_words, standing_of
from grader.desk.queue import Selection, rivals_on
from grader.desk.suggestions import held_back, suggest
from grader.desk.web.state import asked_item, desk, link, link_to, selection, who
from grader.marking.errors import SetupError
from grader.marking.marks.decisions import Comment, Decision, Override, SavedComment
from grader.marking.marks.overrides import diff_of
from grader.marking.marks.parts import rubric_of
from grader.marking.results import FORMAT, Results, StudentResult
from grader.marking.store.ledger import Entry
from grader.marking.writing import encoded
from grader.questions.kept import kept_interview
from grader.reports.feedback import feedback_page
from grader.reports.rendering import templates_of
from grader.reports.wording import outcomes, queue_size
from grader.student.text import printable
from grader.student.watch import page as player

routes = Blueprint("pages", __name__)

_TEMPLATES = templates_of("grader.desk.web", "grader.questions", "grader.reports")
_TEMPLATES.globals.update(request=request, link=link, link_to=link_to, selection=selection, player=player)
_TEMPLATES.globals.update(diff_of=diff_of, outcomes=outcomes, standing_of=standing_of)
_THREE_MONTHS = 90 * 24 * 3600
_MOST_COLOURED = 100_000  # characters; a longer file would be slow to open


@routes.before_request
def ask_for_a_name() -> Response | None:
    return name() if request.endpoint in ("pages.queue", "pages.item") and not who() else None


@routes.get("/name")
def name() -> Response:
    return _render("name.html")


@routes.get("/")
def queue() -> Response:
    items, everything = desk.queue.items(selection()), desk.queue.items(Selection())
    place = unquote(request.cookies.get(f"desk-place-{desk.id}", ""))
    actions = [first for first, *_ in desk.marked.decisions.actions.values()]
    return _render(
        "queue.html",
        size=queue_size(len(items), len({item.student for item in items})),
        waiting=items,
        causes=Counter(item.cause for item in everything),
        titles={item.cause: item.title for item in everything},
        place=place if place.startswith("/item?") else "",
        latest=sorted(actions, key=lambda each: each.when, reverse=True),
    )


@routes.get("/item")
def item() -> Response:
    marked, (entry, problem) = desk.marked, asked_item()
    result, decisions, part = marked.result(entry), marked.decisions, marked.part(problem)

    def result_with(keep: Callable[[Decision], bool]) -> StudentResult:
        return marked.result(entry, decisions.narrowed(result.id, keep))

    def if_chosen(rival: Decision) -> StudentResult:
        return result_with(lambda each: each is rival or each.subject != rival.subject)

    comments = {each.text: each for each in decisions.in_force(None, SavedComment)}  # the latest of each
    waiting = desk.queue.item(result.id, problem)
    alike = replace(selection(), cause=waiting.cause if waiting and not part else "", problem="")
    response = _render(
        "item.html",
        student=result,
        entry=entry,
        problem=problem,
        part=part,
        as_judged=result_with(lambda each: not isinstance(each, Override | Comment)),
        suggestion=suggest(marked, result, problem),
        held_back=held_back(result, problem) if problem else 0,
        lacking=files.lacking(part, [*entry.documents, *marked.code(entry)]) if part else [],
        rivals=[(each, if_chosen(each)) for each in rivals_on(decisions, result.id, problem)],
        rubric=rubric_of(part, decisions) if part else {},
        interview=kept_interview(marked.folder, result.id) if part and part.questions else None,
        saved=[text for text, each in comments.items() if not each.removed],
        waiting=waiting,
        alike=len(desk.queue.items(alike)) if alike.is_settled_together else 0,
        **_files_pane(entry, result, problem),
    )
    here = quote(link("/item", student=result.id, problem=problem))
    response.set_cookie(f"desk-place-{desk.id}", here, max_age=_THREE_MONTHS, httponly=True, samesite="Lax")
    return response


def _files_pane(entry: Entry, result: StudentResult, problem: str | None) -> dict[str, object]:
    """The student's files, and the one to show: a document, or code with any fix that is being tried."""
    marked, part = desk.marked, desk.marked.part(problem)
    fix, code = desk.fix(entry, problem), marked.code(entry)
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
        line = edits[0] if edits else line if shown == first else 0
        pane |= {"kind": "code", "text": text, "lines": _highlighted(text), "line": line}
        mended = {} if fix else mended_files(marked, entry, problem)
        pane["mended"] = {name: files.source_text(data) for name, data in mended.items()}
        pane["comments"] = marked.decisions.in_force(result.id, Comment)
    elif shown in entry.documents:
        data = marked.document(entry, shown)
        words = files.document_text(shown, data)
        pane |= {"kind": "pdf" if files.is_pdf(shown, data) else "text" if words else "other", "words": words}
    return pane


@lru_cache(32)
def _highlighted(text: str) -> list[Markup]:
    lines = text.removesuffix("\n").split("\n")
    if len(text) > _MOST_COLOURED:
        return list(map(escape, lines))
    markup = highlight(text, PythonLexer(stripnl=False), HtmlFormatter(nowrap=True))
    return list(map(Markup, markup.split("\n")[: len(lines)]))


@routes.get("/document")
def document() -> Response:
    """A PDF goes to the browser's own viewer. Anything else is only ever a download."""
    marked, entry, name = desk.marked, asked_item()[0], request.args.get("file", "")
    data = marked.document(entry, name) if name in entry.documents else marked.code(entry).get(name)
    if data is None:
        raise SetupError(f"{entry.submission.name} has no file {printable(name)}.")
    is_shown = files.is_pdf(name, data) and "download" not in request.args
    kind = "application/pdf" if is_shown else "application/octet-stream"
    return send_file(io.BytesIO(data), kind, not is_shown, name.rpartition("/")[2], conditional=False)


@routes.get("/feedback")
def feedback() -> Response:
    """The page that the student will get, as it now stands, kept apart from the desk by a sandbox."""
    result, marking = desk.marked.result(asked_item()[0]), desk.marked.marking
    page = feedback_page(Results(FORMAT, marking.title, marking.partial, [], [result]), result)
    return Response(encoded(page), 200, {"Content-Security-Policy": "sandbox allow-scripts"}, "text/html")


@routes.get("/games")
def games() -> Response:
    entry, problem = asked_item()
    records = enumerate(desk.marked.games(entry, problem or ""), 1)
    calls = [{"purpose": "", "place": place} | record for place, record in records]
    number, rerun, replay = request.args.get("number", type=int), None, None
    if number is not None:
        desk.end_turn()
        with open_results(desk.marked.folder) as marked:
            rerun = marked.play_again(entry, problem or "", number)
        replay = rerun.replay or desk.replay_of(rerun.text)
        desk.take_turn()
    values = {"entry": entry, "problem": problem, "calls": calls, "number": number}
    return _render("games.html", rerun=rerun, replay=replay, **values)


@routes.get("/status")
def status() -> Response:
    background, written = desk.background, desk.background.written
    background.retry()
    markings = _TEMPLATES.get_template("markings.html").render(desk=desk)
    return jsonify(behind=background.is_behind, fault=written.fault, lines=written.lines, markings=markings)


@routes.app_errorhandler(SetupError)
@routes.app_errorhandler(OSError)
@routes.app_errorhandler(HTTPException)
def refusal(error: Exception) -> Response:
    message, code = (error.description, error.code) if isinstance(error, HTTPException) else (str(error), 400)
    is_page = request.method != "POST" and request.path != "/status"
    response = _render("refusal.html", message=message) if is_page else jsonify(error=message)
    response.status_code = code or 400
    return response


def _render(template: str, **values: object) -> Response:
    """Fill in a page. Those that need no decisions can be shown when the decisions cannot be read."""
    if template not in ("name.html", "refusal.html"):
        marked, decisions = desk.marked, desk.marked.decisions
        values |= {"desk": desk, "marking": marked.marking, "decisions": decisions}
        values |= {"in_words": partial(in_words, marked), "last": drafts.last_action(decisions, who())}
    page = _TEMPLATES.get_template(template).render(values, nonce=g.nonce, who=who(), signature="")
    return current_app.response_class(encoded(page), mimetype="text/html")
