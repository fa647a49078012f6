"""Find where two submissions match, in their own source text."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise, takewhile
from typing import NamedTuple

from grader.similarity.fingerprints import RUN, TokenizedFile

_LONGEST_GAP = 40  # tokens: matches on both sides of a short edit are one passage
_PART_LINES = 20
_MOST_CANDIDATES = 50  # places tried for one fingerprint, so that a table of data cannot take for ever

Files = Mapping[str, bytes]


class Excerpt(NamedTuple):
    file: str
    lines: list[tuple[int, str, bool]]  # each with its number, its text and whether it matches


Passage = list[tuple[Excerpt, Excerpt]]  # in short parts, so that the two sides stay level on the page


class _Span(NamedTuple):
    """Consecutive fingerprints of one file."""

    file: TokenizedFile
    start: int
    length: int

    def token_lines(self) -> list[int]:
        return self.file.token_lines[self.start : self.start + self.length + RUN - 1]

    def leads_to(self, other: "_Span") -> bool:
        return self.file is other.file and abs(other.start - self.start - self.length - RUN) <= _LONGEST_GAP


def passages(first: Files, second: Files, shared: set[int]) -> list[Passage]:
    """Find the passages that match, longest first. Only the fingerprints in `shared` count."""
    groups: list[list[tuple[_Span, _Span]]] = []
    for spans in _matching_spans(first, second, shared):
        if not (groups and all(map(_Span.leads_to, groups[-1][-1], spans))):
            groups.append([])
        groups[-1].append(spans)
    return list(map(_passage, sorted(groups, key=lambda group: -sum(span.length for span, _ in group))))


def _matching_spans(first: Files, second: Files, shared: set[int]) -> Iterator[tuple[_Span, _Span]]:
    """Walk through `first`, taking the longest match in `second` at each point. Repeats are shown once."""
    places, unseen = defaultdict(list), set(shared)
    for fingerprint, there in _starts(second):
        places[fingerprint].append(there)
    for fingerprint, here in _starts(first):
        if fingerprint in unseen:
            matches = ((_in_common(here, at, shared), at) for at in places[fingerprint][:_MOST_CANDIDATES])
            common, there = max(matches, key=lambda match: len(match[0]))
            unseen.difference_update(common)
            yield here._replace(length=len(common)), there._replace(length=len(common))


def _starts(files: Files) -> Iterator[tuple[int, _Span]]:
    for file in (TokenizedFile(*each) for each in sorted(files.items())):
        yield from ((each, _Span(file, start, 1)) for start, each in enumerate(file.fingerprints.tolist()))


def _in_common(here: _Span, there: _Span, shared: set[int]) -> list[int]:
    pairs = zip(here.file.fingerprints[here.start :], there.file.fingerprints[there.start :], strict=False)
    return [int(each) for each, _ in takewhile(lambda pair: pair[0] == pair[1] and pair[0] in shared, pairs)]


def _passage(group: list[tuple[_Span, _Span]]) -> Passage:
    level = sorted({lines for a, b in group for lines in zip(a.token_lines(), b.token_lines(), strict=True)})
    cuts = [(level[0][0], min(there for _, there in level))]
    for here, there in level:
        if here >= cuts[-1][0] + _PART_LINES and there > cuts[-1][1]:
            cuts.append((here, there))

    def excerpts(side: int) -> Iterator[Excerpt]:
        file, matching = group[0][side].file, {lines[side] for lines in level}
        for part in pairwise([*(cut[side] for cut in cuts), max(matching) + 1]):
            yield Excerpt(file.name, [(at + 1, file.lines[at], at in matching) for at in range(*part)])

    return list(zip(excerpts(0), excerpts(1), strict=True))
