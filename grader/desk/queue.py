"""The items that wait for a person, kept up to date without working out the whole class again."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from grader.appeals import MarkedClass
from grader.marking.errors import SetupError
from grader.marking.marks.basis import GROUP_DIFFERS, WITHOUT_STUDENT
from grader.marking.marks.decisions import Decision, Decisions, Override, RubricChange
from grader.reports.wording import title

_ONE_AT_A_TIME = {"conflict", "rubric-conflict", GROUP_DIFFERS, WITHOUT_STUDENT}


class QueueItem(NamedTuple):
    """One student's open questions on one problem, which one decision settles."""

    rank: int  # of the problem. The whole submission is first, since its answer may change the rest
    place: int  # of the student in the class
    student: str
    name: str
    problem: str | None
    cause: str  # the questions' codes
    title: str
    edition: str  # if the work was written for another


@dataclass(frozen=True)
class Selection:
    """A part of the queue. A share goes by student, so it stays the same as items are settled."""

    cause: str = ""
    problem: str = ""  # "all" for the submission as a whole
    share: int = 1
    shares: int = 1

    @classmethod
    def of(cls, cause: str | None, problem: str | None, share: str | None) -> "Selection":
        numbers = re.fullmatch(r"\s*(\d{1,3})\s*(?:/|of)\s*(\d{1,3})\s*", share or "1/1")
        if not numbers or not 1 <= int(numbers[1]) <= int(numbers[2]):
            raise SetupError(f"'{share}' is not a share. For the second of three, give 2/3.")
        return cls(cause or "", (problem or "").lower(), int(numbers[1]), int(numbers[2]))

    @property
    def is_settled_together(self) -> bool:
        return bool(self.cause) and _ONE_AT_A_TIME.isdisjoint(self.cause.split("+"))

    def holds(self, item: QueueItem) -> bool:
        is_ours = item.place % self.shares == self.share - 1
        return is_ours and self.cause in ("", item.cause) and self.problem in ("", item.problem or "all")


def rivals_on(decisions: Decisions, student: str, problem: str | None) -> list[Decision]:
    """The decisions that are in conflict on one item."""
    rivals = chain.from_iterable(decisions.conflicts(student))
    return [each for each in rivals if (each.problem if isinstance(each, Override) else None) == problem]


class ReviewQueue:
    """The queue of one marking. A new marking needs a new queue."""

    def __init__(self, marked: MarkedClass) -> None:
        self._marked, self.marking = marked, marked.marking
        self._places = {entry.submission.id: place for place, entry in enumerate(self.marking.entries)}
        self._concerned: dict[str, set[str]] = defaultdict(set)  # on whom a decision about an id bears
        for entry in self.marking.entries:
            group = chain.from_iterable(self.marking.sharing(entry, part.id) for part in self.marking.parts)
            for id in (*entry.former_ids, *(each.submission.id for each in (entry, *group))):
                self._concerned[id].add(entry.submission.id)
        self._decided = self._not_undone()
        self._taken_in: object = None
        self._items = {id: list(self._items_of(id)) for id in self._places}

    def update(self) -> bool:
        """Take in whatever has been decided, undone or edited since. Returns whether there was any."""
        if (state := (self._marked.decisions, len(self._marked.decisions.entries))) == self._taken_in:
            return False
        before, now = self._decided, self._not_undone()
        news = [(before.get(key) or now[key]) for key in before.keys() ^ now.keys()]
        for id in {id for each in news for id in self._affected(each)}:
            self._items[id] = list(self._items_of(id))
        self._decided, self._taken_in = now, state
        return bool(news)

    def items(self, selection: Selection) -> list[QueueItem]:
        return sorted(filter(selection.holds, chain.from_iterable(self._items.values())))

    def item(self, student: str, problem: str | None) -> QueueItem | None:
        return next((each for each in self._items.get(student, ()) if each.problem == problem), None)

    def after(self, student: str, problem: str | None, selection: Selection) -> list[QueueItem]:
        """The other items, from this place in the queue to the end, and round to it again."""
        here, items = self._position(student, problem), self.items(selection)
        return [each for each in items if each[:2] > here] + [each for each in items if each[:2] < here]

    def _not_undone(self) -> dict[str, Decision]:
        decisions = self._marked.decisions
        return {each.model_dump_json(): each for each in decisions.entries if each.id not in decisions.undone}

    def _affected(self, decision: Decision) -> Iterator[str]:
        if isinstance(decision, RubricChange):
            decisions = self._marked.decisions
            given = ((id, decisions.override(id, decision.part)) for id in self._places)
            yield from (id for id, mark in given if mark and decision.item in (mark.rubric or ()))
        elif decision.about:
            yield from self._concerned[decision.about]

    def _items_of(self, id: str) -> Iterator[QueueItem]:
        result = self._marked.result(self._marked.find(id))
        for problem in dict.fromkeys(each.problem for each in result.review if not each.listed_under):
            asked = [each for each in result.review if each.problem == problem]
            titles, edition = {each.code: title(each) for each in asked}, max(each.edition for each in asked)
            cause, words = "+".join(sorted(titles)), "; ".join(titles.values())
            yield QueueItem(*self._position(id, problem), id, result.name, problem, cause, words, edition)

    def _position(self, student: str, problem: str | None) -> tuple[int, int]:
        return [None, *self.marking.points].index(problem), self._places[student]
