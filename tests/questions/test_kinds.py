"""Each kind of question, on code that is small enough to answer it here by hand."""

import threading
from contextlib import contextmanager
from functools import partial
from random import Random

import pytest
from pydantic import ValidationError

from grader.marking.limits import Limits
from grader.questions.kinds import Interviewer
from grader.questions.runs import Run, SteppedLink
from grader.student.core.link import Call, Link

PARSE = "def read(path):\n    return [int(word) for word in open(path).read().split()]\n"
SEARCH = """\
import random
def evaluate(total):
    far = total * 3
    near = total - 1
    return far + near * 2
def search(total, depth):
    if depth == 0:
        return evaluate(total)
    values = []
    for step in (1, 2):
        values.append(search(total + step, depth - 1))
    return min(values)
def play(numbers):
    best = search(numbers[0], 2)
    return str(best + random.choice(numbers))
"""


@contextmanager
def interviewer(source):
    files = {"parse.py": PARSE.encode(), "p1.py": source.encode()}
    with SteppedLink(files, "p1", ("parse", "read"), Limits(), threading.Event()) as link:
        link.function = "play"
        run = Run(
            link, partial(Link.call, link, Call("cases/1.prob", "4 7", 1, 2)), "The numbers are 4 and 7."
        )
        yield Interviewer([run], Random(1))


def asked(kind, source):
    with interviewer(source) as each:
        return next(getattr(each, kind)(), None)


def test_a_search_is_followed_down_its_first_line_of_play():
    text, answer = asked("descent", SEARCH)
    assert "first 4 calls of `search`." in text
    assert answer == "Lines 14, 11, 11, 11. `depth` is 2, 1, 0, 0."


def test_the_first_value_is_what_the_code_really_gives_and_its_lines_are_listed():
    with interviewer(SEARCH) as each:
        text, answer = next(each.first_value())
    assert ("`evaluate`" in text, answer) == (True, "28")  # The total is 4 + 1 + 1.
    assert {line for file, line, _ in each.listing if file == "p1.py"} == set(range(2, 16))


def test_a_step_of_a_search_is_given_what_its_own_calls_return():
    text, answer = asked("step", SEARCH)
    first = text.partition("search(...) returns ")[2].partition(",")[0]
    assert answer == f"Line 12: {first}"


def test_a_changed_line_is_the_only_one_that_gives_the_value():
    text, answer = asked("change", SEARCH.replace("total - 1", "total + 1"))
    total, (_, _, _, old, _, new, _, value, _) = int(text.split("total = ")[1].split()[0]), text.split("`")
    values = {
        ("+", "-", "Line 4"): total * 3 + (total - 1) * 2,
        ("+", "-", "Line 5"): total * 3 - (total + 1) * 2,
        ("*", "+", "Line 3"): total + 3 + (total + 1) * 2,
        ("*", "+", "Line 5"): total * 3 + (total + 1) + 2,
    }
    assert [key for key in values if key[0] == old and values[key] == int(value)] == [(old, new, answer)]


def test_a_change_is_not_asked_if_two_lines_would_give_the_same():
    source = "def work(n):\n    n = n + 5\n    n = n + 5\n    return n\n"
    assert asked("change", f"{source}def play(numbers):\n    return str(work(30))") is None


def test_code_with_no_functions_that_soon_crashes_is_still_asked_about():
    source = (
        "def play(numbers):\n    total = 0\n    for n in range(numbers[0]):\n        total += n\n    oops\n"
    )
    text, answer = asked("count", source)
    assert text.endswith("p1.py run: 2, 4?")
    assert answer == "1, 4"


@pytest.mark.parametrize("chance", ["random.choice(numbers)", "int(random.random() * 9)"])
def test_nothing_is_asked_of_a_board_after_chance_has_had_a_part(chance):
    source = SEARCH.replace("search(numbers[0], 2)", f"search({chance}, 2)")
    assert (asked("descent", source), asked("first_value", source)) == (None, None)


@pytest.mark.parametrize(
    ("helper", "is_asked"),
    [
        ("def helper(box):\n    return 2", True),
        ("def helper(box):\n    box[0] += 1\n    return 2", False),
        ("def helper(box):\n    return iter(box)", False),
        ("helper = lambda box: 2", False),
    ],
)
def test_a_call_is_asked_about_only_if_all_that_it_depends_on_can_be_given(helper, is_asked):
    source = f"{helper}\ndef work(box):\n    helper(box)\n    x = box[0] * 3\n    return x + 5\n"
    question = asked("value", f"{source}def play(numbers):\n    return str(work(numbers))")
    given = (
        "Your `work` in p1.py is called, with these values:\n\n    box = [4, 7]\n    helper(...) returns 2"
    )
    assert question == ((f"{given}\n\nWhat does it return?", "17") if is_asked else None)


def test_of_an_object_only_what_the_function_uses_is_given():
    source = """\
class Game:
    bonus = 6
    def value(self):
        near = self.place[0] * 2
        far = self.place[1] - 1
        return near + far + self.bonus
def play(numbers):
    game = Game()
    game.place, game.history = tuple(numbers), list(range(500))
    return str(game.value())
"""
    text, answer = asked("value", source)
    assert "self = Game<bonus = 6, place = (4, 7)>\n" in text
    assert answer == "20"


def test_code_that_never_ends_is_asked_nothing():
    with interviewer("def play(numbers):\n    while True:\n        pass\n") as each:
        assert each.questions() == []


def test_a_search_with_a_cache_is_not_followed_since_the_cache_hides_calls():
    source = SEARCH.replace("import random", "import functools, random")
    assert asked("descent", source.replace("def search", "@functools.cache\ndef search")) is None
    assert asked("descent", source.replace("def evaluate", "@functools.cache\ndef evaluate"))


def test_of_a_function_that_says_yes_or_no_the_lines_are_counted():
    source = (
        "def is_odd(box):\n    for n in box:\n        if n > 4:\n            last = n\n    return last % 2\n"
    )
    text, answer = asked("count", f"{source}def play(numbers):\n    return is_odd(numbers * 3)")
    assert text.endswith(
        "[4, 7, 4, 7, 4, 7]\n\nIn this call, how many times does each of these lines of p1.py run: 4, 5?"
    )
    assert answer == "3, 1"


def test_a_record_that_the_code_has_tampered_with_is_refused():
    source = "import sys\ndef play(numbers):\n    sys.gettrace().__self__.calls.append('x')\n"
    with interviewer(source) as each, pytest.raises(ValidationError):
        each.questions()


def test_a_change_says_so_if_it_may_be_part_of_a_longer_operator():
    source = "def work(n):\n    n += 5\n    n = n + 9\n    return n\n"
    text, answer = asked("change", f"{source}def play(numbers):\n    return str(work(30))")
    assert "one `+` in it into `-`, perhaps within `+=`." in text
    assert answer == {"34": "Line 2", "26": "Line 3"}[text.split("`")[-2]]
