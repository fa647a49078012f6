"""The kinds of slip: what a student is told of each, and how common it is."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SlipKind:
    title: str
    why: str  # it matters
    prior: float  # the odds that one edit of this kind is the right one, against the other kinds
    is_unambiguous: bool = False  # so it is credited even if other faults remain


COMPARISON = SlipKind("a comparison", "The test is true in the wrong cases.", prior=1)
LOGIC = SlipKind("a condition", "The code takes the wrong branch.", prior=0.8)
ARITHMETIC = SlipKind("an operator", "The line uses the wrong operator.", prior=0.8)
STRAY_TERM = SlipKind("an extra + or -", "The line adds or subtracts a value that it should not.", prior=0.5)
NUMBER = SlipKind("a number", "The number is wrong.", prior=0.6)
OFF_BY_ONE = SlipKind("off by one", "The count is one too high or too low.", prior=0.8)
INDEX = SlipKind("an index", "The line picks the wrong item. Python counts from 0.", prior=0.9)
ORDER = SlipKind("the order of two values", "Two values are in the wrong order.", prior=0.2)
EXTREME = SlipKind("min and max", "The line mixes up the smallest and the largest.", prior=1)
SORT = SlipKind("a missing sort", "The list is in the wrong order.", prior=0.1)
CONVERSION = SlipKind("a missing int", "A number from a file is text. It needs int().", prior=0.2)
COPY = SlipKind("a missing copy", "Two names share one object. A change to one changes both.", prior=0.15)
NOTHING_THERE = SlipKind(
    "a zero or an empty list",
    "The line crashes on a zero or an empty list.",
    prior=0.01,
    is_unambiguous=True,
)
INDENTATION = SlipKind(
    "indentation",
    "The line is indented wrongly, so it belongs to the wrong loop or `if`.",
    prior=0.6,
    is_unambiguous=True,
)
SYNTAX = SlipKind(
    "syntax", "Python could not read the file, so none of it ran.", prior=5, is_unambiguous=True
)
LOST_RESULT = SlipKind(
    "a result that is not used", "The line computes a value, but does not keep it.", prior=0.8
)
EXTRA_STEP = SlipKind("a step too many", "The line changes a value that was already right.", prior=0.08)
WRONG_NAME = SlipKind("a wrong name", "The line uses the wrong variable.", prior=0.5)
UNKNOWN_NAME = SlipKind(
    "a name that is not defined", "Python does not know this name.", prior=3, is_unambiguous=True
)
LETTER = SlipKind("a wrong character", "One letter in the line is wrong.", prior=0.3, is_unambiguous=True)
TEXT = SlipKind("the text between quotes", "The text in the line is not exactly right.", prior=0.5)
NEWLINE = SlipKind("a newline or a space", "A newline or a space is missing or extra.", prior=0.05)
