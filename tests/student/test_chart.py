import math
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.student.chart import Panel, Series, line_chart, linear_axis, log_axis

BLUE, ORANGE = "#0072b2", "#d55e00"


def parts(svg, tag):
    return ElementTree.fromstring(svg).findall(f".//{{*}}{tag}")


def texts(svg):
    return {text.text: (float(text.get("x")), float(text.get("y"))) for text in parts(svg, "text")}


def paths(svg, **attributes):
    return [path.get("d") for path in parts(svg, "path") if attributes.items() <= path.attrib.items()]


def test_points_intervals_and_references_line_up_with_the_axes():
    wins = Series("wins", [(1, 0.2), (3, 0.8)], [(0, 0.4), (0.6, 1)])
    svg = line_chart([Panel([wins], "k", "win rate", references={"pass": 0.6}, y_format="{:.0%}")])
    x = {k: texts(svg)[str(k)][0] for k in (1, 2, 3)}
    y = {percent: round(texts(svg)[f"{percent}%"][1] - 5, 1) for percent in range(0, 101, 20)}
    assert f"M{x[1]} {y[20]}L{x[3]} {y[80]}" in paths(svg, stroke=BLUE)
    assert any(f"M{x[3]} {y[60]}L{x[3]} {y[100]}" in path for path in paths(svg, stroke=BLUE))
    assert f" {y[60]}H" in paths(svg, **{"stroke-dasharray": "7 5"})[0]
    assert "1.5" not in texts(svg)


def test_a_long_series_has_a_band_and_no_markers():
    svg = line_chart([Panel([Series("", [(n, n) for n in range(50)], [(n - 1, n + 1) for n in range(50)])])])
    (band,) = paths(svg, fill=BLUE)
    assert band.count("L") == 99


def test_a_series_keeps_its_colour_across_panels_and_is_in_the_legend_once():
    first, second = Series("first", [(0, 0), (1, 1)]), Series("second", [(0, 1), (1, 2)])
    svg = line_chart([Panel([first, second]), Panel([second])])
    assert (len(paths(svg, stroke=BLUE)), len(paths(svg, stroke=ORANGE))) == (2, 3)
    assert svg.count(">second<") == 1


def test_text_stays_text():
    name = "<script>&\0"
    svg = line_chart([Panel([Series(name, [(0, 0)])], name, name, name, {name: 1})], name)
    assert [text.text for text in parts(svg, "text")].count("<script>&?") == 6


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.floats(-1e9, 1e9), min_size=1, max_size=3))
def test_an_axis_holds_its_values_with_a_few_ticks(values):
    axis = linear_axis(values, 0, 100, widen=True)
    slack = (axis.high - axis.low) / 1000
    assert axis.low - slack <= min(values) <= max(values) <= axis.high + slack
    assert 3 <= len(axis.ticks) <= 9
    assert (axis(axis.ticks[0]), axis(axis.ticks[-1])) == (0, 100)


def test_a_logarithmic_axis_spaces_powers_of_ten_evenly():
    axis = log_axis([0.02, 70], 0, 100)
    assert [axis(tick) for tick in (0.01, 0.1, 1, 10, 100)] == [0, 25, 50, 75, 100]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: line_chart([Panel([])]), "needs a point"),
        (lambda: Series("a", [(0, math.nan)]), "a has a number that is not finite"),
        (lambda: Series("a", [(0, 0), (1, 1)], [(0, 1)]), "2 points but 1 intervals"),
        (lambda: line_chart([Panel([Series("a", [(0, 0)])], log_y=True)]), "cannot show 0"),
    ],
)
def test_bad_data_is_named(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()
