"""Write the expected transcripts of a test_cases folder."""

from pathlib import Path

from grader.marking.errors import SetupError
from grader.pacman.cases import load_layouts, play_exact_case
from grader.pacman.situations import Rule, rules_in_game


def expected_transcripts(cases: Path) -> dict[Path, str]:
    """The text that each .sol file should have."""
    transcripts = {}
    for problem_id, most_ghosts in (("p1", 1), ("p3", 4)):
        for number, layout in load_layouts(cases, problem_id, most_ghosts).items():
            path = cases / problem_id / f"{number}.prob"
            case = play_exact_case(layout, path)
            if Rule.GHOST_GUARDS_FOOD in rules_in_game(case.turns):
                raise SetupError(
                    f"{path}, line 1: with this seed Pac-Man steps on a ghost that stands on food. "
                    "Editions of the assignment score that differently, so choose another seed."
                )
            transcripts[path.with_suffix(".sol")] = case.expected
    return transcripts
