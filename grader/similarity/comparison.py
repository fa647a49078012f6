"""Compare a class with itself and with other collections of work."""

import statistics
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from grader.marking.submission import Submission
from grader.similarity import ranking
from grader.similarity.fingerprints import Fingerprints, distinct_fingerprints, tokenize_files, union
from grader.similarity.passages import Passage, passages


@dataclass(frozen=True)
class Pair:
    first: Submission  # always one of the class
    second: Submission
    overlap: float
    passages: list[Passage]


@dataclass(frozen=True)
class Comparison:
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
    *,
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
    cohorts = [written[start:stop] for start, stop in pairwise(edges)]
    limits = [most_holders or ranking.most_holders(cohort) for cohort in cohorts]
    common = union(map(ranking.held_by_more_than, limits, cohorts))
    own = [_without(fingerprints, common) for fingerprints in written]
    closest = ranking.closest_matches(own, len(students))
    matches = ranking.ranked(closest)
    return Comparison(
        class_size=len(students),
        others=len(everyone) - len(students),
        most_holders=limits[0],
        pairs=[_pair(match, everyone, own) for match in matches[:top]],
        next_overlap=matches[top].overlap if len(matches) > top else None,
        typical_overlap=statistics.median([best[0].overlap for best in closest if best] or [0]),
        without_code=[student for i, student in enumerate(students) if not written[i].size],
        mostly_common=[student for i, student in enumerate(students) if _mostly_common(written[i], own[i])],
    )


def _mostly_common(written: Fingerprints, own: Fingerprints) -> bool:
    return len(written) - len(own) > max(len(own), ranking.SMALLEST_SIZE)


def _without(fingerprints: Fingerprints, unwanted: Fingerprints) -> Fingerprints:
    """Take one sorted array from another. This is far quicker than `setdiff1d` when `unwanted` is large."""
    absent = np.searchsorted(unwanted, fingerprints) == np.searchsorted(unwanted, fingerprints, "right")
    return np.compress(absent, fingerprints)


def _pair(match: ranking.Likeness, everyone: list[Submission], own: list[Fingerprints]) -> Pair:
    first, second = everyone[match.first], everyone[match.second]
    shared = set(np.intersect1d(own[match.first], own[match.second]).tolist())
    found = passages(tokenize_files(first.files), tokenize_files(second.files), shared)
    return Pair(first, second, match.overlap, found)
