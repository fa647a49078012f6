"""Find where two submissions match, in their own source text."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from grader.similarity.fingerprints import RUN, File

_LONGEST_GAP = 40  # tokens: matches on both sides of a short edit are one passage
_MOST_CANDIDATES = 50  # places tried for one fingerprint, so that a table of data cannot take for ever


class Line(NamedTuple):
    number: int
    text: str
    matches: bool


@dataclass(frozen=True)
class Excerpt:
    file: str
    lines: list[Line]


Passage = tuple[Excerpt, Excerpt]


class _Span(NamedTuple):
    """Consecutive fingerprints of one file."""

    file: File
    start: int
    stop: int

    def leads_to(self, other: "_Span") -> bool:
        return self.file is other.file and abs(other.start - (self.stop + RUN)) <= _LONGEST_GAP


def passages(first: list[File], second: list[File], shared: set[int]) -> list[Passage]:
    """Longest first. Only the fingerprints in `shared` count."""
    groups: list[list[tuple[_Span, _Span]]] = []
    for spans in _matching_spans(first, second, shared):
        if groups and all(map(_Span.leads_to, groups[-1][-1], spans)):
            groups[-1].append(spans)
        else:
            groups.append([spans])
    groups.sort(key=lambda group: -sum(span.stop - span.start for span, _ in group))
    return [(_excerpt([a for a, _ in group]), _excerpt([b for _, b in group])) for group in groups]


def _matching_spans(first: list[File], second: list[File], shared: set[int]) -> Iterator[tuple[_Span, _Span]]:
    """Walk through `first`, taking the longest match in `second` at each point. Repeats are shown once."""
    places = defaultdict(list)
    for file in second:
        for position, fingerprint in enumerate(file.fingerprints.tolist()):
            places[fingerprint].append((file, position))
    unseen = set(shared)
    for file in first:
        for start, fingerprint in enumerate(file.fingerprints.tolist()):
            if fingerprint in unseen:
                candidates = places[fingerprint][:_MOST_CANDIDATES]
                spans = (_extend(file, start, other, position, shared) for other, position in candidates)
                here, there = max(spans, key=lambda pair: pair[0].stop)
                unseen.difference_update(file.fingerprints[start : here.stop].tolist())
                yield here, there


def _extend(file: File, start: int, other: File, other_start: int, shared: set[int]) -> tuple[_Span, _Span]:
    length = 0
    for here, there in zip(file.fingerprints[start:], other.fingerprints[other_start:], strict=False):
        if here != there or int(here) not in shared:
            break
        length += 1
    return _Span(file, start, start + length), _Span(other, other_start, other_start + length)


def _excerpt(spans: list[_Span]) -> Excerpt:
    file = spans[0].file
    matching = {line for span in spans for line in file.token_lines[span.start : span.stop + RUN - 1]}
    shown = range(min(matching), max(matching) + 1)
    return Excerpt(file.name, [Line(line + 1, file.lines[line], line in matching) for line in shown])
