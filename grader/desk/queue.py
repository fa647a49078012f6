"""The items that wait for a person, kept up to date without working out the whole class again."""

import re
from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from grader.appeals import MarkedClass
from grader.marking.errors import SetupError
from grader.marking.marks.basis import GROUP_DIFFERS, WITHOUT_STUDENT
from grader.marking.marks.decisions import Decision, Decisions, Override, RubricChange, Undo
from grader.marking.store.ledger import Entry, Marking
from grader.reports.wording import title

_ONE_AT_A_TIME = {"conflict", "rubric-conflict", GROUP_DIFFERS, WITHOUT_STUDENT}


@dataclass(frozen=True, order=True)
class QueueItem:
    """One student's open questions on one problem, which one decision settles."""

    rank: int  # of the problem. The whole submission is first, since its answer may change the rest
    place: int  # of the student in the class
    student: str = field(compare=False, default="")
    name: str = field(compare=False, default="")
    problem: str | None = field(compare=False, default=None)
    cause: str = field(compare=False, default="")  # the questions' codes
    title: str = field(compare=False, default="")
    edition: str = field(compare=False, default="")  # if the work was written for another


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
    def __init__(self, marked: MarkedClass) -> None:
        self._marked = marked
        self._marking: Marking | None = None
        self._decisions, self._taken_in = Decisions(), 0
        self._items: list[QueueItem] = []  # in order
        self._by_student: dict[str, list[QueueItem]] = {}
        self._places: dict[str, int] = {}
        self._by_work: dict[str, list[Entry]] = {}
        self._concerned: dict[str, set[str]] = {}  # the students on whom a decision about an id bears
        self.update()

    def update(self) -> bool:
        """Take in whatever has been decided or marked since, by anyone. Returns whether there was any."""
        self._marked.refresh()
        marking, decisions = self._marked.marking, self._marked.decisions
        news = self._news(decisions)
        is_new = marking is not self._marking
        if is_new:
            self._places = {entry.submission.id: place for place, entry in enumerate(marking.entries)}
            self._items, self._by_student = [], {}
            self._by_work, self._concerned = defaultdict(list), defaultdict(set)
            for entry in marking.entries:
                self._by_work[entry.work].append(entry)
                group = chain.from_iterable(marking.sharing(entry, part.id) for part in marking.parts)
                for id in (*entry.former_ids, *(each.submission.id for each in (entry, *group))):
                    self._concerned[id].add(entry.submission.id)
        for student in self._places if is_new else {id for each in news for id in self._affected(each)}:
            self._renew(student)
        self._marking, self._decisions, self._taken_in = marking, decisions, len(decisions.entries)
        return is_new or bool(news)

    def items(self, selection: Selection) -> list[QueueItem]:
        return list(filter(selection.holds, self._items))

    def item(self, student: str, problem: str | None) -> QueueItem | None:
        return next((each for each in self._by_student.get(student, ()) if each.problem == problem), None)

    def beside(
        self, student: str, problem: str | None, selection: Selection, backwards: bool = False
    ) -> QueueItem | None:
        """The next open item after this place in the queue, or the one before. It wraps round."""
        here, size = QueueItem(self._rank(problem), self._places[student]), len(self._items)
        start = bisect_left(self._items, here) - 1 if backwards else bisect_right(self._items, here)
        around = (self._items[(start + (-step if backwards else step)) % size] for step in range(size))
        return next((item for item in around if item != here and selection.holds(item)), None)

    def twins(self, entry: Entry) -> list[Entry]:
        """The other students whose code is the same, byte for byte."""
        return [other for other in self._by_work[entry.work] if other is not entry]

    def _news(self, decisions: Decisions) -> list[Decision]:
        """The entries that were added since, and any that were edited or deleted by hand."""
        if decisions is self._decisions:
            return decisions.entries[self._taken_in :]
        old, new = (
            {each.model_dump_json(): each for each in some.entries} for some in (self._decisions, decisions)
        )
        added_late = islice(self._decisions.entries, self._taken_in, None)
        return [*added_late, *((old | new)[key] for key in old.keys() ^ new.keys())]

    def _affected(self, decision: Decision) -> Iterator[str]:
        decisions = self._marked.decisions
        if isinstance(decision, Undo):
            yield from chain.from_iterable(map(self._affected, decisions.actions.get(decision.undoes, ())))
        elif isinstance(decision, RubricChange):
            given = ((id, decisions.override(id, decision.part)) for id in self._places)
            yield from (id for id, mark in given if mark and decision.item in (mark.rubric or ()))
        elif decision.about:
            yield from self._concerned[decision.about]

    def _renew(self, student: str) -> None:
        result = self._marked.result(self._marked.find(student))
        for item in self._by_student.get(student, ()):
            del self._items[bisect_left(self._items, item)]
        items = self._by_student[student] = []
        for problem in dict.fromkeys(each.problem for each in result.review if not each.listed_under):
            asked = [each for each in result.review if each.problem == problem]
            titles, edition = {each.code: title(each) for each in asked}, max(each.edition for each in asked)
            cause, words = "+".join(sorted(titles)), "; ".join(titles.values())
            place = self._rank(problem), self._places[student]
            items.append(QueueItem(*place, student, result.name, problem, cause, words, edition))
            insort(self._items, items[-1])

    def _rank(self, problem: str | None) -> int:
        return [None, *self._marked.marking.points].index(problem)
