"""Plain data, comparisons, pass lines and starters: the parts of a lab's checks, each by itself."""

import math
import random
from collections import namedtuple
from dataclasses import dataclass
from fractions import Fraction
from statistics import NormalDist, fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.labs import figures
from grader.kits.sources import cut_starter
from grader.lab import Mean, Measured, WinRate
from grader.student.core.finding import as_text
from grader.student.lab.comparing import (
    compare_values,
    explain_in_table,
    explain_in_trace,
    turns,
    value_digest,
)
from grader.student.runner.plain import decode, encode, plain

keys = (
    st.none() | st.integers(-9, 9) | st.text("a$", max_size=2) | st.sampled_from(["$set", "$dict", "$type"])
)
values = st.recursive(
    keys | st.floats(allow_nan=False) | st.frozensets(st.tuples(keys, keys), max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3).map(tuple) | st.dictionaries(keys | st.tuples(keys), inner, max_size=3)
    ),
    max_leaves=8,
)


@settings(max_examples=60, derandomize=True)
@given(values)
def test_plain_data_survives_the_trip_and_differs_from_nothing_but_other_data(value):
    assert plain(value) == value
    assert not compare_values(value, plain(value), 0)
    assert compare_values(value, (value,), 0)


def test_other_containers_and_numbers_become_plain():
    @dataclass
    class Row:
        cell: object

    value = [Row(namedtuple("Cell", "r c")(1, 2)), {Fraction(1, 2)}, range(2)]
    assert plain(value) == ({"cell": (1, 2)}, frozenset({0.5}), (0, 1))
    assert repr(plain(random.Random())) == "<Random>"
    assert encode({3, 1, 2}) == encode({2, 3, 1})


@pytest.mark.parametrize(
    "text", ["", "[" * 99 + "]" * 99, "[" * 9999, '{"$dict":1}', '{"$set":[{}]}', '{"$dict":[[1]]}']
)
def test_anything_else_is_refused(text):
    with pytest.raises(ValueError):
        decode(text)


@pytest.mark.parametrize(
    ("expected", "got", "words"),
    [
        ({"E": (3, 1.5)}, {"E": (3, 1.25)}, "At ['E'][1]: expected 1.5, got 1.25."),
        ({"E": 1}, {}, "At ['E']: expected 1, but yours has no such key."),
        ((1,), (1, 2), "At [1]: expected no such item, got 2."),
        (frozenset({1, 2}), frozenset({1}), "The result: your set is missing 2."),
        (float("inf"), -float("inf"), "The result: expected inf, got -inf."),
        (0.5, float("nan"), "The result: expected 0.5, got nan."),
        (2**40, 2**40 + 1, "The result: expected 1099511627776, got 1099511627777."),
    ],
)
def test_the_first_difference_is_put_into_words(expected, got, words):
    assert explain_in_table(compare_values(expected, got, 1e-9)) == words


def test_rounding_and_the_order_of_keys_make_no_difference():
    one, other = {"a": 0.3, "b": 0, "c": 2}, {"c": 2.0, "b": -1e-17, "a": 0.1 + 0.2}
    assert not compare_values(one, other, 1e-9)
    assert value_digest(one) == value_digest(other) != value_digest(one | {"a": 0.3001})


def test_a_trace_shows_the_first_wrong_line_after_the_last_right_ones():
    expected, got = "start\nE\nN\n", "start \nE"
    words = as_text(explain_in_trace(compare_values(turns(expected), turns(got), 0), expected, got))
    assert words.split("\n") == [
        *("The first difference is at line 3.", "Right up to here:", "    start", "    E"),
        *("Expected:", "    N", "Yours:", "    (the end)"),
    ]


def test_a_difference_far_along_a_line_is_not_cut_off():
    expected, got = "x" * 500 + " E", "x" * 500 + " W"
    assert as_text(explain_in_trace(compare_values(turns(expected), turns(got), 0), expected, got)).endswith(
        "xx W"
    )


def test_marks_rise_in_straight_lines_through_the_half_mark():
    line = Mean(100, 0, 10, Measured(200, 1, 99), Measured(0, 1, 99), half=20)
    assert [line.share(mean) for mean in (-5, 0, 10, 20, 60, 100, 150)] == [0, 0, 0.25, 0.5, 0.75, 1, 1]


def test_a_means_stated_error_rates_are_close_to_simulated_ones():
    """On a line that is lax enough for errors to be counted."""
    line = Mean(0.5, 0.2, 12, Measured(1, 1, 10**6), Measured(0, 1, 10**6))
    rng = random.Random(1)

    def has_full_marks(mean):
        scores = []
        while not line.is_decided(scores):
            scores.append(rng.gauss(mean, 1))
        return line.share(fmean(scores)) == 1

    wronged, flattered = line.error_rates()
    assert fmean(not has_full_marks(1) for _ in range(1500)) == pytest.approx(wronged, abs=0.016)
    assert fmean(has_full_marks(0) for _ in range(1500)) == pytest.approx(flattered, abs=0.016)


def test_only_a_clear_mean_ends_a_match_early():
    line = Mean(10, 5, 40, Measured(12, 1, 99), Measured(5, 1, 99))
    assert [line.is_decided([score] * 10) for score in (3, 4.5, 8, 10.5, 12)] == [
        True,
        False,
        False,
        False,
        True,
    ]
    assert not line.is_decided([12] * 9)
    assert not line.is_decided([0, 24] * 5)  # far more spread than the reference


def test_a_starter_keeps_what_is_outside_the_marks_and_stays_valid():
    def marked(indent, *lines):
        return "".join(f"{indent}{line}\n" for line in ("# BEGIN SOLUTION", *lines, "# END SOLUTION"))

    source = f"{marked('', 'import math')}class A:\n    def f(self):\n{marked(' ' * 8, 'return 1')}\n"
    source += marked("    ", "def helper(self):", "    pass")
    assert cut_starter(source) == "class A:\n    def f(self):\n        raise NotImplementedError\n\n"


def test_the_benchmarks_intervals_match_the_textbooks():
    assert f"{figures.mean([1, 2, 3]):.2f}" == "2.00 (-0.48 to 4.48)"
    assert f"{figures.mean(range(11)):.2f}" == "5.00 (2.77 to 7.23)"
    assert figures.Bar("x", figures.rate(45, 100), at_least=0.5).row()[-1] == "MISSED, within chance"


def test_the_odds_between_the_two_known_players_are_those_of_their_chances():
    wins = WinRate(line=0.7, floor=0.2, games=60, good=0.8, poor=0.4)
    assert math.exp(wins.log_odds([1, 1, 0])) == pytest.approx(0.8 * 0.8 * 0.2 / (0.4 * 0.4 * 0.6))
    mean, good, poor = (
        Mean(10, 5, 40, Measured(12, 3, 99), Measured(5, 2, 99)),
        *map(NormalDist, (12, 5), (3, 3)),
    )
    assert math.exp(mean.log_odds([9, 11])) == pytest.approx(
        good.pdf(9) * good.pdf(11) / (poor.pdf(9) * poor.pdf(11))
    )
    assert mean.log_odds([0, 20]) < mean.log_odds([9, 11])  # a wider spread is weaker evidence
