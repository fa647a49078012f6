"""Draw line charts as SVG text, with linear or logarithmic axes."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape

_MOST_STEPS = 7
# Chosen so that colour-blind readers can tell them apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#b8860b", "#56b4e9", "#333333")
_MARKERS = ("m-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0", "m-4.5-4.5h9v9h-9z", "m0-6 6 11h-12z", "m0-6 6 6-6 6-6-6z")
_MOST_MARKERS = 20
_INK, _DIM, _GRID = "#1b1e28", "#5b6172", "#e3e5ec"
_FONT_SIZE = 15
_LETTER_WIDTH = 8.5  # generous, since the viewer picks the font
_LINE = 26
_MARGIN = 20
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    start: float  # where `low` is drawn
    end: float
    ticks: list[float]
    logarithmic: bool = False

    def __call__(self, value: float) -> float:
        """Where a value is drawn. One beyond the axis is drawn at its end."""
        scale = math.log if self.logarithmic else float
        low, at, high = map(scale, (self.low, min(max(value, self.low), self.high), self.high))
        return round(self.start + (self.end - self.start) * (at - low) / (high - low), 1)


def linear_axis(values: Sequence[float], start: float, end: float, widen: bool, whole: bool = False) -> Axis:
    """Make an axis that spans the values. With `widen`, it runs from one round number to another."""
    low, high = min(values), max(values)
    if math.isclose(low, high, abs_tol=1e-12):
        room = abs(low) / 2 if low and not whole else 1
        low, high = low - room, high + room
    power = 10.0 ** math.floor(math.log10((high - low) / _MOST_STEPS))
    step = next(n * power for n in (1, 2, 5, 10, 20) if (high - low) / (n * power) <= _MOST_STEPS)
    step = max(step, 1) if whole else step
    first, last = round(low / step, 9), round(high / step, 9)
    if widen:
        first, last = math.floor(first), math.ceil(last)
        low, high = first * step, last * step
    return Axis(low, high, start, end, [n * step for n in range(math.ceil(first), math.floor(last) + 1)])


def log_axis(values: Sequence[float], start: float, end: float) -> Axis:
    if min(values) <= 0:
        raise ValueError(f"A logarithmic axis cannot show {min(values):g}.")
    first = math.floor(math.log10(min(values)))
    last = max(math.ceil(math.log10(max(values))), first + 1)
    powers = range(first, last + 1, math.ceil((last - first) / _MOST_STEPS))
    return Axis(10.0**first, 10.0**last, start, end, [10.0**power for power in powers], logarithmic=True)


@dataclass(frozen=True)
class Series:
    """One line of a chart: `Series("wins", [(1, 0.2), (3, 0.8)])`."""

    name: str  # keeps its colour and marker from panel to panel
    points: Sequence[tuple[float, float]]
    intervals: Sequence[tuple[float, float]] = ()  # (low, high) for each point
    dashed: bool = False

    def __post_init__(self) -> None:
        if self.intervals and len(self.intervals) != len(self.points):
            counts = f"{len(self.points)} points but {len(self.intervals)} intervals"
            raise ValueError(f"{self.name} has {counts}.")
        if not all(math.isfinite(number) for pair in (*self.points, *self.intervals) for number in pair):
            raise ValueError(f"{self.name} has a number that is not finite.")


@dataclass(frozen=True)
class Panel:
    """One pair of axes, and the lines drawn on it: `Panel([wins], "k", "Win rate")`."""

    series: Sequence[Series]
    x_label: str = ""
    y_label: str = ""
    title: str = ""
    references: Mapping[str, float] = field(default_factory=dict)  # labelled level lines
    y_range: tuple[float, float] | None = None
    log_y: bool = False
    y_format: str = "{:,g}"


def line_chart(panels: Sequence[Panel], title: str = "", columns: int | None = None) -> str:
    """Draw panels as SVG text, in rows of `columns` over one legend: `line_chart([panel], "Learning")`."""
    if not panels or not all(any(series.points for series in panel.series) for panel in panels):
        raise ValueError("A chart needs a panel, and each panel needs a point.")
    columns = min(columns or (2 if len(panels) == 4 else 3), len(panels))
    panel_width, panel_height = (860, 440) if columns == 1 else (440, 340)
    width = max(columns * panel_width, round(1.4 * _LETTER_WIDTH * len(title))) + 2 * _MARGIN
    top = _MARGIN + (36 if title else 0)
    named = {series.name: series for panel in panels for series in panel.series}
    parts = [_text(title, width / 2, 38, 'font-size="21" font-weight="600"')]
    for index, panel in enumerate(panels):
        row, column = divmod(index, columns)
        left = (width - columns * panel_width) // 2 + column * panel_width
        parts.append(f'<g transform="translate({left} {top + row * panel_height})">')
        parts += [*_panel(panel, list(named), panel_width, panel_height), "</g>"]
    bottom = top + math.ceil(len(panels) / columns) * panel_height
    x, height = math.inf, bottom + _MARGIN // 2
    for style, series in (entry for entry in enumerate(named.values()) if entry[1].name):
        entry_width = 56 + _LETTER_WIDTH * len(series.name)
        if x + entry_width > width - _MARGIN:  # the legend needs another row
            x, height = 3 * _MARGIN, height + _LINE
        parts += _legend_entry(series, style, x, height - (_MARGIN + _LINE) / 2)
        x += entry_width
    description = title or ", ".join(panel.title or panel.y_label for panel in panels)
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" font-size="{_FONT_SIZE}" '
        f'fill="{_INK}" stroke-linejoin="round">'
        f'<title>{_safe(description)}</title><rect width="100%" height="100%" fill="#fff"/>'
    )
    return "\n".join([opening, *filter(None, parts), "</svg>\n"])


def _panel(panel: Panel, names: list[str], width: int, height: int) -> Iterator[str]:
    top, bottom = 36 if panel.title else 12, height - 62
    heights = [y for series in panel.series for _, y in series.points] + list(panel.references.values())
    ends = [end for series in panel.series for interval in series.intervals for end in interval]
    if panel.log_y:
        y_axis = log_axis(panel.y_range or heights + [end for end in ends if end > 0], bottom, top)
    else:
        y_axis = linear_axis(panel.y_range or heights + ends, bottom, top, widen=not panel.y_range)
    labels = [panel.y_format.format(tick) for tick in y_axis.ticks]
    left, right = 40 + _LETTER_WIDTH * max(map(len, labels)), width - 22
    xs = [x for series in panel.series for x, _ in series.points]
    x_axis = linear_axis(xs, left + 16, right - 16, widen=False, whole=all(x == int(x) for x in xs))
    for tick, label in zip(y_axis.ticks, labels):
        yield _path(f"M{left} {y_axis(tick)}H{right}", _GRID, 1)
        yield _text(label, left - 8, y_axis(tick) + 5, f'fill="{_DIM}"', "end")
    for tick in x_axis.ticks:
        yield _path(f"M{x_axis(tick)} {bottom}v5", _DIM, 1)
        yield _text(f"{tick:,g}", x_axis(tick), bottom + 22, f'fill="{_DIM}"')
    yield _path(f"M{left} {bottom}H{right}", _DIM, 1)
    yield _text(panel.title, (left + right) / 2, 20, 'font-size="17" font-weight="600"')
    yield _text(panel.x_label, (left + right) / 2, bottom + 45)
    yield _text(panel.y_label, -(top + bottom) / 2, 20, 'transform="rotate(-90)"')
    for series in panel.series:
        yield from _series(series, names.index(series.name), x_axis, y_axis)
    yield from _references(panel.references, y_axis, left, right)


def _series(series: Series, style: int, x_axis: Axis, y_axis: Axis) -> Iterator[str]:
    colour = _COLOURS[style % len(_COLOURS)]
    places = [f"{x_axis(x)} {y_axis(y)}" for x, y in series.points]
    lows, highs = (
        [f"{x_axis(x)} {y_axis(interval[end])}" for (x, _), interval in zip(series.points, series.intervals)]
        for end in (0, 1)
    )
    if len(places) <= _MOST_MARKERS:
        for low, high in zip(lows, highs):
            yield _path(f"M{low}m-4 0h8M{low}L{high}m-4 0h8", colour, 1.3)
        yield from (_marker(place, style) for place in places)
    elif lows:
        yield f'<path d="M{"L".join(lows + highs[::-1])}z" fill="{colour}" fill-opacity=".16"/>'
    if places:
        yield _path("M" + "L".join(places), colour, 2.5, series.dashed)


def _references(levels: Mapping[str, float], y_axis: Axis, left: float, right: float) -> Iterator[str]:
    """Draw the level lines. The label of one close under another moves left, so that both can be read."""
    previous_y, x = -math.inf, right
    for name, level in sorted(levels.items(), key=lambda item: -item[1]):
        y = y_axis(level)
        x = x if y - previous_y < _FONT_SIZE + 2 else right
        yield _path(f"M{left} {y}H{right}", _DIM, 1.3, dashed=True)
        outlined = f'fill="{_DIM}" stroke="#fff" stroke-width="4" paint-order="stroke"'
        yield _text(name, x, y - 6, outlined, "end")
        previous_y, x = y, x - _LETTER_WIDTH * (len(name) + 1)


def _legend_entry(series: Series, style: int, x: float, y: float) -> Iterator[str]:
    yield _path(f"M{x} {y}h36", _COLOURS[style % len(_COLOURS)], 2.5, series.dashed)
    if len(series.points) <= _MOST_MARKERS:
        yield _marker(f"{x + 18} {y}", style)
    yield _text(series.name, x + 43, y + 5, anchor="start")


def _marker(place: str, style: int) -> str:
    return f'<path d="M{place}{_MARKERS[style % len(_MARKERS)]}" fill="{_COLOURS[style % len(_COLOURS)]}"/>'


def _path(steps: str, colour: str, width: float, dashed: bool = False) -> str:
    dashes = ' stroke-dasharray="7 5"' if dashed else ""
    return f'<path d="{steps}" fill="none" stroke="{colour}" stroke-width="{width}"{dashes}/>'


def _text(text: str, x: float, y: float, attributes: str = "", anchor: str = "middle") -> str:
    return text and f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}" {attributes}>{_safe(text)}</text>'


def _safe(text: str) -> str:
    return escape(_NOT_IN_XML.sub("?", text))
