"""Fill in the handout's template. Its games are played by the rules, and its numbers are the marker's."""

import base64
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import jinja2

from grader.course_files import TEST_CASES
from grader.kits.building import HTML, MARKDOWN, handout_page, handout_templates
from grader.kits.course_text import for_course
from grader.marking.settings import Settings
from grader.pacman.cases import load_exact_cases, load_layouts
from grader.pacman.course import search_tree
from grader.pacman.hidden import HIDDEN_CASES, PlayedCase
from grader.pacman.variants import variant_of
from grader.student.core.finding import as_text
from grader.student.core.pass_line import FEWEST_GAMES
from grader.student.core.plan import PUBLIC_SHARE, Plan, ProblemPlan
from grader.student.home.commands import ZIP_NAME
from grader.student.pacman.audit import faults, pruning
from grader.student.pacman.checks import exact, lines, search, wins
from grader.student.pacman.checks.probes import SolvedProbe
from grader.student.pacman.diagnosis.slips import explain_slip
from grader.student.pacman.difference import first_difference, side_by_side
from grader.student.pacman.variant import MAX_ROUNDS, Variant

TREE = "handout-tree.svg"
_PAGE_COLUMNS = 80
_GHOSTS_RULES = {("p5",): "minimum", ("p6",): "average", ("p5", "p6"): "minimum in problem 5, average in 6"}


def handout_files(plan: Plan, settings: Settings, cases: Path) -> dict[str, str]:
    variant = variant_of(settings)
    markdown = for_course(_markdown(plan, settings, cases, variant), settings)
    searches = tuple(problem.id for problem, _ in _checks(plan, search.SearchCheck))
    if not searches:
        return {MARKDOWN: markdown, HTML: handout_page(markdown)}
    tree = search_tree.tree_svg(variant, _GHOSTS_RULES[searches])
    # The picture is embedded, so that the page can be posted by itself.
    embedded = "data:image/svg+xml;base64," + base64.b64encode(tree.encode()).decode()
    page = handout_page(markdown).replace(f'src="{TREE}"', f'src="{embedded}"')
    return {MARKDOWN: markdown, HTML: page, TREE: tree}


def _markdown(plan: Plan, settings: Settings, cases: Path, variant: Variant) -> str:
    ids = [problem.id for problem in plan.problems]
    # The rules are shown on these cases, even if their problem is not set.
    public = {
        id: load_exact_cases(cases if id in ids else TEST_CASES, id, most_ghosts, variant)
        for id, most_ghosts in (("p1", 1), ("p3", 4))
    }
    (first_number, first), (several_number, several) = map(_shortest, public.values())
    searches = _checks(plan, search.SearchCheck)
    return (
        _templates(plan)
        .get_template(MARKDOWN)
        .render(
            plan=plan,
            settings=settings,
            variant=variant,
            among=lambda *numbers: [number for number in numbers if f"p{number}" in ids],
            max_rounds=MAX_ROUNDS,
            exact=exact,
            wins=wins,
            search=search,
            faults=faults,
            pruning=pruning,
            exact_checks=_checks(plan, exact.ExactCheck),
            win_checks=_checks(plan, wins.WinCheck),
            search_checks=searches,
            line_checks=_checks(plan, lines.LineCheck),
            searching=[problem.id for problem, _ in searches],
            probes=[probe for _, check in searches for probe in check.probes],
            first=first,
            first_number=first_number,
            first_in_columns=_in_columns(first.expected),
            several=several,
            several_number=several_number,
            sample_failure=_sample_failure(first),
            last_case={problem_id: max(some) for problem_id, some in public.items()},
            borrowing=_borrowing(plan, cases, variant),
            tree_board="\n".join(search_tree.LAYOUT.under(variant).rows),
            tree_file=TREE,
            zip_name=ZIP_NAME,
            public_share=PUBLIC_SHARE,
            hidden_cases=HIDDEN_CASES,
            fewest_games=FEWEST_GAMES,
        )
    )


def _checks(plan: Plan, kind: type) -> list[tuple[ProblemPlan, Any]]:
    return [
        (problem, check) for problem in plan.problems for check in problem.checks if isinstance(check, kind)
    ]


def _templates(plan: Plan) -> jinja2.Environment:
    environment = handout_templates("grader.pacman.course")
    number = environment.filters["number"]

    def time_limits(games: Sequence[wins.Arena | SolvedProbe]) -> str:
        limits = sorted(round(game.cpu_seconds * plan.cpu_factor, 1) for game in games)
        return " to ".join(dict.fromkeys(map(number, (limits[0], limits[-1]))))

    environment.filters.update(
        seconds=lambda seconds: f"{number(seconds * plan.cpu_factor)} seconds",
        time_limits=time_limits,
        problems=_problems,
    )
    return environment


def _problems(numbers: Sequence[int], joined_by: str = "and") -> str:
    """Such as "problem 1", or "problems 2, 4 and 6"."""
    *others, last = map(str, numbers)
    noun = "problems" if others and joined_by == "and" else "problem"
    return f"{noun} {', '.join(others)} {joined_by} {last}" if others else f"{noun} {last}"


def _shortest(cases: dict[int, PlayedCase]) -> tuple[int, PlayedCase]:
    return min(cases.items(), key=lambda item: len(item[1].expected))


def _in_columns(transcript: str) -> str:
    opening, *turns = (block.split("\n") for block in re.split(r"\n(?=\d+: )", transcript))
    blocks = [opening[1:], *turns]
    across = max(1, _PAGE_COLUMNS // (4 + max(len(line) for block in blocks for line in block)))
    rows = (side_by_side(blocks[start : start + across]) for start in range(0, len(blocks), across))
    return "\n\n".join(map("\n".join, rows))


def _sample_failure(game: PlayedCase) -> str:
    """What a student sees who does not charge for Pac-Man's first move."""
    score, variant = game.turns[0].points, game.layout.variant
    uncharged = variant.score_line(score - variant.moving_score)
    wrong = game.expected.replace(variant.score_line(score), uncharged, 1)
    difference = first_difference(game.expected, wrong, variant)
    mistake = explain_slip(difference)
    assert mistake
    return as_text([*difference.explain(), *mistake.explain(variant)])


def _borrowing(plan: Plan, cases: Path, variant: Variant) -> Iterator[str]:
    """The problems whose wins are counted on pacgrade's own layouts, because none of the course's will do."""
    for problem, check in _checks(plan, wins.WinCheck):
        own = {layout.under(variant).text for layout in load_layouts(cases, problem.id, 4).values()}
        if any(arena.layout.text not in own for arena in check.arenas):
            yield problem.id
