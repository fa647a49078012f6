"""What the desk holds between requests, and what every request says: who, which item, which filter."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote, urlencode

from flask import current_app, request

from grader.appeals import MarkedClass
from grader.desk.fixes import Fix
from grader.desk.queue import QueueItem, ReviewQueue, Selection
from grader.desk.web.publisher import Publisher
from grader.marking.errors import SetupError
from grader.marking.marks.decisions import RubricChange
from grader.marking.store.ledger import Entry
from grader.student.core.hashing import digest
from grader.workflow.deciding import staff_name

ReplayOf = Callable[[str], dict[str, Any] | None]  # a recording from a transcript, if it is one
NAME_COOKIE = "desk-name"
_FILTERS = ("cause", "only", "share")


class Desk:
    def __init__(self, marked: MarkedClass, publisher: Publisher, replay_of: ReplayOf) -> None:
        self.marked, self.publisher, self.replay_of = marked, publisher, replay_of
        self.queue = ReviewQueue(marked)
        self.fixes: dict[str, Fix] = {}  # the latest that were tried, by id
        self.place_cookie = f"desk-place-{digest(str(marked.folder.resolve()))[:8]}"
        self.turn = threading.Lock()
        publisher.ask()  # the last desk may have been killed between a decision and its reports

    def catch_up(self) -> None:
        if self.queue.update():
            self.publisher.ask()

    def sight(self, entry: Entry) -> str:
        """What a page shows of a student: a name for their marking, then the ids of the decisions."""
        decisions = self.marked.decisions
        rubrics = [each for each in decisions.about(None) if isinstance(each, RubricChange)]
        ids = dict.fromkeys(each.id for each in (*decisions.about(entry.submission.id), *rubrics))
        return " ".join([self._version(entry), *ids])

    def seen(self, entry: Entry, sight: str) -> set[str]:
        """The decisions that a page showed. Refuses if the marks that it showed are no longer the marks."""
        version, _, ids = sight.partition(" ")
        if version != self._version(entry):
            raise SetupError(f"{entry.submission.name} was marked again since this page opened. Reload it.")
        return set(ids.split())

    def _version(self, entry: Entry) -> str:
        jobs, _ = self.marked.jobs(entry)
        return digest(jobs, entry.work, entry.documents, self.marked.marking.points)[:8]


@contextmanager
def at_desk() -> Iterator[Desk]:
    """Take a turn at the desk, brought up to date. Students' code is never run during a turn."""
    desk: Desk = current_app.extensions["desk"]
    with desk.turn:
        desk.catch_up()
        yield desk


def who() -> str:
    name = unquote(request.cookies.get(NAME_COOKIE, "")).strip()
    return name and staff_name(name)


def asked_item(desk: Desk) -> tuple[Entry, str | None]:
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
