"""Games and marked classes for testing and timing the pages, made without running any student's code."""

import random
from collections.abc import Sequence
from functools import cache
from typing import Any

from grader.course_files import TEST_CASES
from grader.marking.results import FORMAT, Explanation, ProblemResult, Results, ReviewItem, StudentResult
from grader.pacman.rules import State, play, random_player, transcript
from grader.student.pacman.layout import read_layout

SMALL_GAME = (TEST_CASES / "p3/1.sol").read_text()
MARKUP = '</script><img src=x onerror="throw 1"><!--'


@cache
def long_game(turns: int, seed: int = 0) -> str:
    """On the big maze, with everyone moving at random but nobody stepping into a capture."""
    layout = read_layout(str(TEST_CASES / "p4/9.prob"))
    rng = random.Random(seed)

    def harmless(state: State) -> str:
        moves = [move for move in state.moves() if not state.after(move).winner]
        return rng.choice(moves) if moves else random_player(rng)(state)

    while True:
        game = list(play(layout, harmless, harmless, turns // (len(layout.ghosts) + 1)))
        if len(game) == turns:
            return transcript(layout, game)


def lost(
    code: str, points: float, message: str = "It went wrong.", replay: dict[str, Any] | None = None
) -> Explanation:
    return Explanation(code, message, points, replay)


def student(
    id: str,
    name: str = "",
    p1: Sequence[Explanation] = (),
    p4: Sequence[Explanation] = (),
    findings: Sequence[Explanation] = (),
    review: Sequence[tuple[str | None, str]] = (),
    graded: bool = True,
) -> StudentResult:
    """P1 is out of 40 and P4 out of 60. `review` holds (problem, code) pairs."""
    problems = {
        key: ProblemResult(title, out_of - sum(f.points_lost for f in some), out_of, 0.1, list(some))
        for key, title, out_of, some in (("p1", "Random play", 40, p1), ("p4", "Reflex play", 60, p4))
    }
    total = 100 - sum(finding.points_lost for finding in (*p1, *p4, *findings))
    items = [ReviewItem(problem, code, f"For the staff: {code}.") for problem, code in review]
    return StudentResult(id, name or id, total if graded else None, 100, items, list(findings), problems)


def marked(*students: StudentResult, notes: Sequence[str] = ()) -> Results:
    return Results(FORMAT, "pacman", False, list(notes), list(students), "bubblewrap")


def large_class(size: int) -> Results:
    rng = random.Random(size)

    def mistakes(most: int) -> list[Explanation]:
        return [lost(f"mistake-{rng.randrange(12)}", rng.randint(1, most)) for _ in range(rng.randrange(3))]

    return marked(
        *(
            student(
                str(n), f"Student {n}", mistakes(20), mistakes(30), review=[("p4", "odd")] * (n % 10 == 0)
            )
            for n in range(1, size + 1)
        )
    )
