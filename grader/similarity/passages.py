"""Find where two submissions match, in their own source text."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from grader.similarity.fingerprints import RUN, TokenizedFile

_LONGEST_GAP = 40  # tokens: matches on both sides of a short edit are one passage
_PART_LINES = 20
_MOST_CANDIDATES = 50  # places tried for one fingerprint, so that a table of data cannot take for ever


class Line(NamedTuple):
    number: int
    text: str
    matches: bool


@dataclass(frozen=True)
class Excerpt:
    file: str
    lines: list[Line]


Passage = list[tuple[Excerpt, Excerpt]]  # in short parts, so that the two sides stay level on the page


class _Span(NamedTuple):
    """Consecutive fingerprints of one file."""

    file: TokenizedFile
    start: int
    stop: int

    def token_lines(self) -> list[int]:
        return self.file.token_lines[self.start : self.stop + RUN - 1]

    def leads_to(self, other: "_Span") -> bool:
        return self.file is other.file and abs(other.start - (self.stop + RUN)) <= _LONGEST_GAP


def passages(first: list[TokenizedFile], second: list[TokenizedFile], shared: set[int]) -> list[Passage]:
    """Find the passages that match, longest first. Only the fingerprints in `shared` count."""
    groups: list[list[tuple[_Span, _Span]]] = []
    for spans in _matching_spans(first, second, shared):
        if groups and all(map(_Span.leads_to, groups[-1][-1], spans)):
            groups[-1].append(spans)
        else:
            groups.append([spans])
    groups.sort(key=lambda group: -sum(span.stop - span.start for span, _ in group))
    return list(map(_passage, groups))


def _matching_spans(
    first: list[TokenizedFile], second: list[TokenizedFile], shared: set[int]
) -> Iterator[tuple[_Span, _Span]]:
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


def _extend(
    file: TokenizedFile, start: int, other: TokenizedFile, other_start: int, shared: set[int]
) -> tuple[_Span, _Span]:
    length = 0
    for here, there in zip(file.fingerprints[start:], other.fingerprints[other_start:], strict=False):
        if here != there or int(here) not in shared:
            break
        length += 1
    return _Span(file, start, start + length), _Span(other, other_start, other_start + length)


def _passage(group: list[tuple[_Span, _Span]]) -> Passage:
    level = sorted({lines for a, b in group for lines in zip(a.token_lines(), b.token_lines(), strict=True)})
    cuts = [(level[0][0], min(there for _, there in level))]
    for here, there in level:
        if here >= cuts[-1][0] + _PART_LINES and there > cuts[-1][1]:
            cuts.append((here, there))
    first, second = (
        _excerpts(group[0][side].file, {lines[side] for lines in level}, [cut[side] for cut in cuts])
        for side in (0, 1)
    )
    return list(zip(first, second, strict=True))


def _excerpts(file: TokenizedFile, matching: set[int], starts: list[int]) -> list[Excerpt]:
    return [
        Excerpt(file.name, [Line(line + 1, file.lines[line], line in matching) for line in range(*part)])
        for part in pairwise([*starts, max(matching) + 1])
    ]
