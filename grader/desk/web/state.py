"""What the desk holds between requests, and what every request says: who, which item, which filter."""

import threading
from collections.abc import Callable
from itertools import chain
from typing import Any, cast
from urllib.parse import unquote, urlencode

from flask import abort, current_app, g, request
from werkzeug.local import LocalProxy

from grader.appeals import MarkedClass
from grader.desk.fixes import Fix
from grader.desk.queue import QueueItem, ReviewQueue, Selection
from grader.desk.web.background import Background
from grader.marking.marks.decisions import EditionChoice, RubricChange
from grader.marking.marks.editions import NOT_YET_MARKED
from grader.marking.marks.parts import rubric_of
from grader.marking.store.ledger import Entry
from grader.student.core.hashing import digest
from grader.workflow.deciding import staff_name

ReplayOf = Callable[[str], dict[str, Any] | None]  # a recording from a transcript, if it is one
NAME_COOKIE = "desk-name"
_FILTERS = ("cause", "only", "share")


class Desk:
    def __init__(self, id: str, marked: MarkedClass, replay_of: ReplayOf) -> None:
        self.id, self.marked, self.replay_of = id, marked, replay_of
        self.queue, self.background = ReviewQueue(marked), Background(marked.folder)
        self.fixes: dict[object, Fix] = {}  # those that were scored and not yet counted, by `fix_key`
        self._turn, self._markings_taken_in = threading.Lock(), 0
        # The last desk may have been stopped between a decision and its reports, or its marking.
        self.background.publish()
        for student, edition in self.unfinished().items():
            self.background.mark(student, edition)

    def take_turn(self) -> None:
        """Requests are answered one at a time. One that runs a student's code ends its turn first."""
        g.has_turn = self._turn.acquire()
        self.catch_up()

    def end_turn(self, _: object = None) -> None:
        if g.pop("has_turn", False):
            self._turn.release()

    def catch_up(self) -> None:
        """Take in whatever has been marked or decided since, by anyone."""
        ended = self.background.markings_ended
        self.marked.refresh()
        if self.queue.marking is not self.marked.marking or ended != self._markings_taken_in:
            self.queue, self._markings_taken_in = ReviewQueue(self.marked), ended
            self.background.publish()
        elif self.queue.update():
            self.background.publish()

    def unfinished(self) -> dict[str, str]:
        """The edition that was chosen for each student whose work is yet to be marked as it."""
        items = self.queue.items(Selection(problem="all"))
        return {item.student: item.edition for item in items if NOT_YET_MARKED in item.cause.split("+")}

    def beside(self, student: str, problem: str | None, backwards: bool = False) -> QueueItem | None:
        """The next item under the request's filter, or the one before. Work being marked is passed over."""
        items = self.queue.after(student, problem, selection())[:: -1 if backwards else 1]
        return next((item for item in items if not self.background.is_marking(item.student)), None)

    def page_version(self, entry: Entry, problem: str | None) -> str:
        """Detects a form sent from an outdated page: a hash of what the marks rest on, then the decisions."""
        decisions, group = self.marked.decisions, self.marked.marking.sharing(entry, problem)
        rubrics = [
            each for each in decisions.about(None) if isinstance(each, RubricChange) and each.part == problem
        ]
        ids = {each.id for each in chain(rubrics, *(decisions.about(one.submission.id) for one in group))}
        return " ".join([self._basis(entry, problem), *sorted(ids - decisions.undone)])

    def seen(self, entry: Entry, problem: str | None, page_version: str) -> set[str]:
        """The decisions that a page showed. Refuses if it showed anything that no longer holds."""
        (basis, *ids), shown = self.page_version(entry, problem).split(), page_version.split()
        if shown[:1] != [basis] or not set(shown[1:]) <= set(ids):
            what = f"The files, marks or rubric of {entry.submission.name} changed since this page opened"
            abort(409, f"{what}, so nothing was saved. The page is up to date now. Check it, and send again.")
        return set(shown[1:])

    def fix(self, entry: Entry, problem: str | None) -> Fix | None:
        """The fix that this person last scored here, set against the marks as they now stand."""
        if fix := self.fixes.get(self.fix_key(entry, problem)):
            fix.before = self.marked.result(entry).problems
        return fix

    def fix_key(self, entry: Entry, problem: str | None) -> object:
        return who(), entry.submission.id, problem, self._basis(entry, problem)

    def _basis(self, entry: Entry, problem: str | None) -> str:
        marked, part, id = self.marked, self.marked.part(problem), entry.submission.id
        edition = marked.decisions.narrowed(
            id, lambda each: isinstance(each, EditionChoice), entry.former_ids
        )
        judged = marked.result(entry, edition)
        marks = [(each.points, each.out_of) for each in judged.problems.values()]
        rules = repr((marked.marking.settings, part and rubric_of(part, marked.decisions)))
        return digest(entry.work, entry.documents, marks, [each.code for each in judged.review], rules)[:8]


desk = cast(Desk, LocalProxy(lambda: current_app.extensions["desk"]))  # the one that has the request


def who() -> str:
    name = unquote(request.cookies.get(NAME_COOKIE, "")).strip()
    return name and staff_name(name)


def asked_item() -> tuple[Entry, str | None]:
    problem = request.args.get("problem") or None
    desk.marked.out_of(problem)
    return desk.marked.find(request.args.get("student", "")), problem


def selection() -> Selection:
    return Selection.of(*map(request.args.get, _FILTERS))


def link(path: str, **values: object) -> str:
    """An address on the desk that keeps the request's filter."""
    query = {key: request.args.get(key) for key in _FILTERS} | values
    return f"{path}?{urlencode({key: value for key, value in query.items() if value})}".removesuffix("?")


def link_to(item: QueueItem | None) -> str:
    """An item's address, or with None the queue's."""
    return link("/item", student=item.student, problem=item.problem) if item else link("/")
