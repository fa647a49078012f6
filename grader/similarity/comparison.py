"""Compare a class with itself and with other work. With an index, no two need be compared in full."""

import statistics
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from grader.marking.submission import Submission
from grader.similarity.fingerprints import Fingerprints, distinct_fingerprints, joined
from grader.similarity.passages import Passage, passages

LEAST_OVERLAP = 0.03  # independent answers come close to this, so less is no reason to name anyone
_SMALLEST_SIZE = 300  # a few lines that match in full are not a whole submission that does
_CLOSEST_KEPT = 3  # for each submission, so that one large cluster does not crowd out every other pair


class Pair(NamedTuple):
    first: Submission  # always one of the class
    second: Submission
    overlap: float  # the part of the smaller one's fingerprints that the other has too
    passages: list[Passage]


class Comparison(NamedTuple):
    class_size: int
    others: int  # submissions from outside the class
    most_holders: int
    pairs: list[Pair]
    next_overlap: float | None  # of the best pair that is not listed
    typical_overlap: float  # the median submission's, with its closest match
    without_code: list[Submission]
    mostly_common: list[Submission]  # these would hide a source that much of the class has used


def compare(
    students: Sequence[Submission],
    others: Sequence[Sequence[Submission]],
    starters: Mapping[str, str],
    top: int = 50,
    most_holders: int | None = None,
    progress: Callable[[float], None] = lambda _: None,
) -> Comparison:
    """Rank the pairs most alike, within the class and between it and `others`, such as earlier terms."""
    everyone = [submission for cohort in (students, *others) for submission in cohort]
    handed_out = distinct_fingerprints({name: text.encode() for name, text in starters.items()})
    written: list[Fingerprints] = []
    for submission in everyone:
        written.append(_without(distinct_fingerprints(submission.files), handed_out))
        progress(0.8 * len(written) / len(everyone))

    # Common code is counted in each cohort apart, since each term may have had its own starters.
    edges = accumulate(map(len, (students, *others)), initial=0)
    limits, held = zip(*(_common(written[a:b], most_holders) for a, b in pairwise(edges)), strict=True)
    common = np.unique(joined(held))
    own = [_without(fingerprints, common) for fingerprints in written]

    def pair(first: int, second: int) -> Pair:
        a, b, shared = everyone[first], everyone[second], np.intersect1d(own[first], own[second])
        return Pair(a, b, overlaps[first, second], passages(a.files, b.files, set(shared.tolist())))

    closest = list(_closest_matches(own, len(students)))
    overlaps = {(min(a, b), max(a, b)): each for a, best in enumerate(closest) for b, each in best.items()}
    notable = (at for at, overlap in overlaps.items() if overlap >= LEAST_OVERLAP)
    ranked = sorted(notable, key=lambda at: (-overlaps[at], at))
    sizes = list(zip(students, map(len, written), map(len, own), strict=False))
    return Comparison(
        class_size=len(students),
        others=len(everyone) - len(students),
        most_holders=limits[0],
        pairs=[pair(*at) for at in ranked[:top]],
        next_overlap=overlaps[ranked[top]] if ranked[top:] else None,
        typical_overlap=statistics.median([max(best.values()) for best in closest if best] or [0]),
        without_code=[student for student, whole, _ in sizes if not whole],
        mostly_common=[student for student, whole, left in sizes if whole - left > max(left, _SMALLEST_SIZE)],
    )


def _common(cohort: Sequence[Fingerprints], most_holders: int | None) -> tuple[int, Fingerprints]:
    """How many may share code before it is taken to have been handed out, and what more than those share.

    By default that is a fifth of a large class and all of a very small one, but never just two students.
    """
    with_code = sum(len(fingerprints) > 0 for fingerprints in cohort)
    limit = most_holders or max(2, min(with_code - 1, max(5, with_code // 5)))
    fingerprints, holders = np.unique(joined(cohort), return_counts=True)
    return limit, fingerprints[holders > limit]


def _without(fingerprints: Fingerprints, unwanted: Fingerprints) -> Fingerprints:
    """Take one sorted array from another. This is far quicker than `setdiff1d` when `unwanted` is large."""
    absent = np.searchsorted(unwanted, fingerprints) == np.searchsorted(unwanted, fingerprints, "right")
    return np.compress(absent, fingerprints)


def _closest_matches(submissions: Sequence[Fingerprints], class_size: int) -> Iterator[dict[int, float]]:
    """For each of the first `class_size` submissions, its overlap with its best matches among them all."""
    sizes, index = np.array(list(map(len, submissions))), joined(submissions)
    holders = np.repeat(np.arange(len(submissions), dtype=np.int32), sizes)[np.argsort(index)]
    index.sort()
    for first, fingerprints in enumerate(submissions[:class_size]):
        starts = np.searchsorted(index, fingerprints)
        lengths = np.searchsorted(index, fingerprints, "right") - starts
        # Every range(start, start + length), end to end.
        entries = np.repeat(starts - (lengths.cumsum() - lengths), lengths) + np.arange(lengths.sum())
        shared = np.bincount(holders[entries], minlength=len(submissions))
        shared[first] = 0
        overlaps = shared / np.minimum(sizes, sizes[first]).clip(_SMALLEST_SIZE)
        best = np.argsort(-overlaps, kind="stable")[:_CLOSEST_KEPT]
        yield {int(other): float(overlaps[other]) for other in best if shared[other]}
