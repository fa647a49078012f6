"""Rank pairs by the fingerprints that they share. An index finds them, so no two are compared in full."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grader.similarity.fingerprints import Fingerprints, joined

SMALLEST_SIZE = 300  # a few lines that match in full are not a whole submission that does
LEAST_OVERLAP = 0.03  # independent answers come close to this, so less is no reason to name anyone
_CLOSEST_KEPT = 3  # for each submission, so that one large cluster does not crowd out every other pair


class Likeness(NamedTuple):
    first: int
    second: int
    overlap: float  # the part of the smaller one's fingerprints that the other has too


def most_holders(submissions: Sequence[Fingerprints]) -> int:
    """How many submissions may share code before it is taken to have been handed out.

    That is a fifth of a large class and all of a very small one, but never just two students.
    """
    with_code = sum(len(fingerprints) > 0 for fingerprints in submissions)
    return max(2, min(with_code - 1, max(5, with_code // 5)))


def held_by_more_than(limit: int, submissions: Sequence[Fingerprints]) -> Fingerprints:
    fingerprints, holders = np.unique(joined(submissions), return_counts=True)
    return fingerprints[holders > limit]


def closest_matches(submissions: Sequence[Fingerprints], class_size: int) -> list[list[Likeness]]:
    """For each of the first `class_size` submissions, its best matches among all of them, best first."""
    index = _Index(submissions)
    sizes = np.array([max(len(fingerprints), SMALLEST_SIZE) for fingerprints in submissions])
    matches = []
    for first in range(class_size):
        shared = index.count_shared(submissions[first])
        shared[first] = 0
        others = np.flatnonzero(shared)
        overlaps = shared[others] / np.minimum(sizes[others], sizes[first])
        best = np.argsort(-overlaps, kind="stable")[:_CLOSEST_KEPT]
        matches.append([Likeness(first, int(others[i]), float(overlaps[i])) for i in best])
    return matches


def ranked(closest: list[list[Likeness]]) -> list[Likeness]:
    """List each pair that overlaps enough to mention, once, closest first."""
    pairs = {Likeness(min(a, b), max(a, b), overlap) for matches in closest for a, b, overlap in matches}
    notable = (match for match in pairs if match.overlap >= LEAST_OVERLAP)
    return sorted(notable, key=lambda match: (-match.overlap, match.first, match.second))


class _Index:
    """An index from each fingerprint to the submissions that hold it."""

    def __init__(self, submissions: Sequence[Fingerprints]) -> None:
        self._count = len(submissions)
        fingerprints = joined(submissions)
        order = np.argsort(fingerprints)
        self._fingerprints = fingerprints[order]
        self._holders = np.repeat(np.arange(self._count, dtype=np.int32), list(map(len, submissions)))[order]

    def count_shared(self, fingerprints: Fingerprints) -> NDArray[np.intp]:
        """Count how many of these fingerprints each submission holds."""
        starts = np.searchsorted(self._fingerprints, fingerprints, "left")
        lengths = np.searchsorted(self._fingerprints, fingerprints, "right") - starts
        # Every range(start, start + length), end to end.
        entries = np.repeat(starts - (lengths.cumsum() - lengths), lengths) + np.arange(lengths.sum())
        return np.bincount(self._holders[entries], minlength=self._count)
