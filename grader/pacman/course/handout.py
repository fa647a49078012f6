"""The handout. Its games are played by the rules, and its numbers are the marker's."""

import base64
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import jinja2

from grader.kits.handout import HTML, MARKDOWN, handout_page
from grader.marking.settings import Settings
from grader.pacman import rules, search_check, win_check
from grader.pacman.cases import load_exact_cases, load_layouts
from grader.pacman.course import search_tree
from grader.pacman.hidden import HIDDEN_CASES, ExactCase
from grader.pacman.probes.diagnosis import ONE_ROUND_SHORT
from grader.student import exact_marks
from grader.student.core.commands import ZIP_NAME
from grader.student.core.pass_line import FEWEST_GAMES
from grader.student.core.plan import Arena, Plan, Probe
from grader.student.pacman.diagnosis.slips import explain_slip
from grader.student.pacman.difference import first_difference, side_by_side
from grader.student.pacman.layout import Layout
from grader.student.pacman.variant import CLASSIC, MAX_ROUNDS

TREE = "handout-tree.svg"
_PAGE_COLUMNS = 80


class _WorkedGame(NamedTuple):
    number: int
    layout: Layout
    turns: list[rules.Turn]
    expected: str


def handout_files(plan: Plan, settings: Settings, cases: Path) -> dict[str, str]:
    markdown, tree = _markdown(plan, settings, cases), search_tree.tree_svg()
    # The picture is embedded, so that the page can be posted by itself.
    embedded = "data:image/svg+xml;base64," + base64.b64encode(tree.encode()).decode()
    page = handout_page(markdown).replace(f'src="{TREE}"', f'src="{embedded}"')
    return {MARKDOWN: markdown, HTML: page, TREE: tree}


def _markdown(plan: Plan, settings: Settings, cases: Path) -> str:
    public = {"p1": load_exact_cases(cases, "p1", 1), "p3": load_exact_cases(cases, "p3", 4)}
    first = _shortest(public["p1"])
    practice = {
        problem.id: [
            n for n, case in public[problem.id].items() if case.layout.text in problem.exact.unmarked
        ]
        for problem in plan.problems
        if problem.exact
    }
    return (
        _templates(plan)
        .get_template(MARKDOWN)
        .render(
            plan=plan,
            settings=settings,
            late=settings.late,
            variant=CLASSIC,
            max_rounds=MAX_ROUNDS,
            exact=exact_marks,
            first=first,
            first_in_columns=_in_columns(first.expected),
            several=_shortest(public["p3"]),
            sample_failure=_sample_failure(first),
            last_case={problem_id: max(some) for problem_id, some in public.items()},
            practice=practice,
            notes=_borrowed_layouts(plan, cases),
            probes=[probe for problem in plan.problems if problem.search for probe in problem.search.probes],
            tree_board="\n".join(search_tree.LAYOUT.rows),
            tree_file=TREE,
            zip_name=ZIP_NAME,
            hidden_cases=HIDDEN_CASES,
            fewest_games=FEWEST_GAMES,
            named_mistake_cost=ONE_ROUND_SHORT.cost,
            games_worth_of_time=win_check.GAMES_WORTH_OF_TIME,
            seconds_for_probes=search_check.SECONDS_FOR_PROBES,
        )
    )


def _templates(plan: Plan) -> jinja2.Environment:
    def number(value: float) -> str:
        return f"{round(value, 2):g}"

    def time_limits(games: Sequence[Arena | Probe]) -> str:
        limits = sorted(round(game.seconds * plan.cpu_factor, 1) for game in games)
        return " to ".join(dict.fromkeys(map(number, (limits[0], limits[-1]))))

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("grader.pacman.course"),
        autoescape=jinja2.select_autoescape(),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        number=number,
        percent="{:.0%}".format,
        seconds=lambda seconds: f"{number(seconds * plan.cpu_factor)} seconds",
        time_limits=time_limits,
    )
    return environment


def _shortest(cases: dict[int, ExactCase]) -> _WorkedGame:
    number, case = min(cases.items(), key=lambda item: len(item[1].expected))
    return _WorkedGame(number, case.layout, case.turns, case.expected)


def _in_columns(transcript: str) -> str:
    opening, *turns = (block.split("\n") for block in re.split(r"\n(?=\d+: )", transcript))
    blocks = [opening[1:], *turns]
    across = max(1, _PAGE_COLUMNS // (4 + max(len(line) for block in blocks for line in block)))
    rows = (side_by_side(blocks[start : start + across]) for start in range(0, len(blocks), across))
    return "\n\n".join(map("\n".join, rows))


def _sample_failure(game: _WorkedGame) -> str:
    """What a student sees who does not charge for Pac-Man's first move."""
    score = game.turns[0].points
    wrong = game.expected.replace(
        CLASSIC.score_line(score), CLASSIC.score_line(score - CLASSIC.moving_score), 1
    )
    difference = first_difference(game.expected, wrong)
    mistake = explain_slip(difference)
    assert mistake
    return f"{difference.explain()}\n{mistake.explain(CLASSIC)}"


def _borrowed_layouts(plan: Plan, cases: Path) -> list[str]:
    """Where none of a course's layouts will do, the marker counts wins on pacgrade's own."""
    notes = []
    for problem in plan.problems:
        if problem.wins:
            own = {layout.text for layout in load_layouts(cases, problem.id, 4).values()}
            if any(arena.layout not in own for arena in problem.wins.arenas):
                notes.append(
                    f"For `{problem.id}` these are layouts built into `check`, not the ones in `test_cases`."
                )
    return notes
