"""Find the lines of code behind a line of a transcript, by running its case again and watching."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from grader.student.core.answer import place_in
from grader.student.core.finding import Finding, Part, Place, words
from grader.student.core.link import Call, Link
from grader.student.pacman.difference import Difference
from grader.student.pacman.outcome import Watch
from grader.student.pacman.variant import Variant

_SECONDS_TO_WATCH = 10  # which is far more than the most statements that are watched should take
_MOST_LINES = 200
_INTRODUCTIONS = {
    "wrote": "This line wrote that part of the transcript:",
    "set": "This line last set the value that it wrote:",
    "flag": "An `if` lets that happen. This line last set the variable that the `if` tests:",
}
_NO_LOOP = (
    "We found no loop that plays the game, turn after turn. Your function ends here, with no game played:",
    "Add that loop, or put it back if it is commented out. Until the game is over: choose a move, make it, "
    "and add its lines to the transcript.",
)
_NO_LINES = (
    "Your game loop runs, but the moves do not reach the transcript that you return. This is the loop:",
    "After every move, add its move line, the board and the score to the transcript, as in problem 1. "
    "Look for lines that are commented out, that only print, or that make the text and do not keep it.",
)


def watcher(link: Link, call: Call) -> Watch:
    def watch(plan: Mapping[str, object]) -> dict[str, Place]:
        # A marker's link keeps each call as one of the student's games, which this is not.
        again = replace(call, record=plan, cpu_seconds=call.cpu_seconds + _SECONDS_TO_WATCH)
        found = Link.call(link, again).recording
        lines = found if isinstance(found, dict) else {}
        places = {name: place_in(line, link.files) for name, line in lines.items()}
        return {name: place for name, place in places.items() if place}

    return watch


def lines_behind(
    watch: Watch, written: str, value: str, variant: Variant, column: int | None = None
) -> Mapping[str, Place]:
    """`written` is a transcript as far as the line in question, and `value` is a part of that line."""
    lines, whole = written.split("\n")[-_MOST_LINES:], written.replace("\n", "")
    starts = (at for at in reversed(range(len(lines))) if lines[at].strip()[:1] not in ("", variant.wall))
    # The text to wait for is the shortest ending that the code has not written before.
    for text in ("".join(lines[start:]) for start in starts):
        if whole.find(text) == len(whole) - len(text):
            return watch({"text": text, "value": value, "column": column})
    return {}


def lines_behind_difference(watch: Watch, transcript: str, difference: Difference) -> Mapping[str, Place]:
    wanted, given = (line or "" for line in difference.wrong_lines)
    written = "\n".join(transcript.split("\n")[: difference.start + difference.line + 1])
    if given.startswith(difference.variant.wall):
        column = next((at for at, (a, b) in enumerate(zip(wanted, given)) if a != b), len(given) - 1)
        return lines_behind(watch, written, given, difference.variant, column)
    wrong_words = [word.rstrip(":") for word in given.split() if word not in wanted.split()]
    return lines_behind(watch, written, (wrong_words or [given])[-1], difference.variant)


def with_lines(finding: Finding, found: Mapping[str, Place]) -> Finding:
    """Name each line once. They are also where an edit is looked for first."""
    places = {found[name]: text for name, text in reversed(_INTRODUCTIONS.items()) if name in found}
    in_order = tuple(dict.fromkeys(found[name] for name in _INTRODUCTIONS if name in found))
    parts = (part for place in in_order for part in (words(places[place]), place.part))
    return replace(finding.adding(*parts), place=found.get("set", finding.place), suspects=in_order)


def with_why_no_moves(finding: Finding, watch: Watch) -> Finding:
    """Say whether the game is not played, or is played and not written down."""
    found = watch({"text": "", "value": "", "column": None})
    seen, remedy = _NO_LINES if "loop" in found else _NO_LOOP
    place = found.get("loop") or found.get("end")
    finding = finding.adding(*([words(seen), place.part] if place else []), Part("remedy", remedy))
    code = "could-not-verify" if "loop" in found else finding.code
    return replace(finding, code=code, place=place, title="No moves in the transcript")
