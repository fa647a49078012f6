"""Load a test_cases folder. A fault in it stops the marking before it can cost a student anything."""

import re
from dataclasses import replace
from pathlib import Path

from grader.marking.errors import SetupError
from grader.pacman.game.rules import seeded_game
from grader.pacman.game.situations import Rule, rules_in_game
from grader.pacman.hidden import PlayedCase
from grader.student.core.finding import as_text
from grader.student.pacman.case_files import case_numbers, read_expected_transcript
from grader.student.pacman.difference import first_difference
from grader.student.pacman.layout import UNSEEDED, Layout, LayoutError, locate, read_layout
from grader.student.pacman.variant import CLASSIC, MAX_ROUNDS, Variant
from grader.student.text import read_text

_LONGEST_TRANSCRIPT = 8_000_000  # well within what a child process may send back
_MOST_SEEDS = 2000
_CASE_NAME = re.compile(r"(0|[1-9][0-9]*)\.prob")
_MEANT_AS_A_CASE = re.compile(r"\w.*\.prob(\.txt)?", re.IGNORECASE)  # Windows hides the .txt that it adds


def load_layouts(cases: Path, problem_id: str, most_ghosts: int) -> dict[int, Layout]:
    folder = cases / problem_id
    _refuse_misnamed_cases(folder)
    numbers = case_numbers(str(folder))
    if not numbers:
        cause = "holds no file such as 1.prob" if folder.is_dir() else "does not exist"
        raise SetupError(f"The case folder {folder} {cause}.")
    try:
        layouts = {number: read_layout(str(folder / f"{number}.prob")) for number in numbers}
    except LayoutError as error:
        raise SetupError(str(error)) from None
    for number, layout in layouts.items():
        if len(layout.ghosts) > most_ghosts:
            path = str(folder / f"{number}.prob")
            place = locate(read_text(path), path, layout.ghosts[most_ghosts])
            raise SetupError(f"{place}: {problem_id} is played against one ghost only.")
    return layouts


def playable_layouts(cases: Path, problem_id: str, most_ghosts: int) -> dict[int, Layout]:
    """For a problem that is played on a choice of its layouts. Those with too many ghosts are passed over."""
    layouts = load_layouts(cases, problem_id, most_ghosts=4)
    return {case: layout for case, layout in layouts.items() if len(layout.ghosts) <= most_ghosts}


def _refuse_misnamed_cases(folder: Path) -> None:
    """Refuse a case with a wrong name, which would otherwise be left out without a word."""
    for path in sorted(folder.glob("*")):
        if _MEANT_AS_A_CASE.fullmatch(path.name) and not _CASE_NAME.fullmatch(path.name):
            raise SetupError(f"{path} would not be used. Name the cases 1.prob, 2.prob and so on.")


def load_exact_cases(
    cases: Path, problem_id: str, most_ghosts: int, variant: Variant = CLASSIC
) -> dict[int, PlayedCase]:
    """Load the cases of P1 or P3. Raises SetupError if a .sol file is not the game that the rules give."""
    loaded = {}
    for number, layout in load_layouts(cases, problem_id, most_ghosts).items():
        path = cases / problem_id / f"{number}.sol"
        case = play_exact_case(layout, path.with_suffix(".prob"))
        if not path.is_file():
            raise SetupError(f"{path} is missing. Write it with: pacgrade answers {cases}")
        stored = read_expected_transcript(str(path))
        if stored != case.expected:
            difference = as_text(first_difference(case.expected, stored).explain())
            raise SetupError(
                f"{path} is not the game that the rules give.\n{difference}\n"
                f"Write it again with: pacgrade answers {cases}"
            )
        loaded[number] = _under(variant, case, path.with_suffix(".prob"))
    return loaded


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


def _under(variant: Variant, case: PlayedCase, path: Path) -> PlayedCase:
    """A classic case in a variant. Moves that sort otherwise give another game, so a new seed is found.

    Its game is to be about as long and show the same rules, since those decide what the hidden cases test.
    """
    if variant == CLASSIC:
        return case
    layout, wanted = case.layout.under(variant), rules_in_game(case.turns)
    rounds = min(MAX_ROUNDS, 2 * len(case.turns) // len(layout.actors) + 1)
    best: tuple[int, Layout] | None = None
    for seed in range(layout.seed, layout.seed + _MOST_SEEDS):
        turns = seeded_game(reseeded := replace(layout, seed=seed), rounds) if seed != UNSEEDED else []
        if turns and turns[-1].after.winner:
            misfit = 2 * len(wanted ^ rules_in_game(turns)) + (2 * len(turns) < len(case.turns))
            best = best if best and best[0] <= misfit else (misfit, reseeded)
            if not misfit:
                break
    return play_exact_case(best[1] if best else layout, path)


def play_exact_case(layout: Layout, path: Path) -> PlayedCase:
    """Play a layout's seeded game. Raises SetupError if it has no seed, does not end or is too long."""

    def refuse(cause: str) -> SetupError:
        return SetupError(f"{locate(read_text(str(path)), str(path))}: {cause}")

    if layout.seed == UNSEEDED:
        raise refuse("'seed: -1' means unseeded, but this problem needs a fixed game.")
    turns = seeded_game(layout, MAX_ROUNDS)
    if not turns[-1].after.winner:
        raise refuse(f"with this seed the game is not over after {MAX_ROUNDS} rounds.")
    if len(turns) * len(layout.text) > _LONGEST_TRANSCRIPT:
        raise refuse("with this seed the transcript is over 8 MB. Choose another.")
    return PlayedCase.of(layout, turns)
