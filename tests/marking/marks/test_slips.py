"""What a proven slip costs."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.marking.slips import charge_for_slips
from grader.marking.verdict import Verdict
from grader.student.core.finding import Change, Finding

SHARES = st.floats(0, 1)


def share_earned(gains, left, cost):
    """`gains` are what mending each slip gains, and `left` is what the mended code still loses."""
    slips = [Finding("slip", "", gain, edits=(Change("p1.py", 1, "a", "b"),)) for gain in gains]
    charged = charge_for_slips(Verdict([*slips, Finding("other", "", left)], 0), cost)
    assert [bool(finding.edits) for finding in charged.findings] == [True] * len(gains) + [False]
    return 1 - sum(finding.cost for finding in charged.findings)


@pytest.mark.parametrize(
    ("gains", "left", "cost", "earned"),
    [
        ([1], 0, 0.2, 0.8),
        ([0.5, 0.5], 0, 0.2, 0.64),
        ([0.5], 0.5, 0.2, 0.4),
        ([0.1], 0, 0.2, 0.9),
        ([0.7], 0, 1, 0.3),
        ([0.7], 0, 0, 1),
    ],
)
def test_the_scale(gains, left, cost, earned):
    assert share_earned(gains, left, cost) == pytest.approx(earned)


@given(SHARES, SHARES, SHARES)
def test_the_mark_lies_between_the_code_as_it_stands_and_as_mended(mended, kept, cost):
    assert mended * kept - 1e-9 <= share_earned([mended * (1 - kept)], 1 - mended, cost) <= mended + 1e-9
