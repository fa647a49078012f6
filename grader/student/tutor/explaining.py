"""What `python p1.py` prints under a FAILED line: the whole story once, then one line for each repeat."""

from __future__ import annotations

import contextlib
import io
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from grader.student.core.finding import as_text
from grader.student.pacman.diagnosis.attempt import Attempt, diagnose
from grader.student.pacman.diagnosis.draws import RandomGame, explain_draws, game_from
from grader.student.pacman.diagnosis.mistakes import TranscriptMistake
from grader.student.pacman.layout import LayoutError, read_layout
from grader.student.pacman.variant import Variant

_OTHER_SEEDS = range(12, 28)


class Tutor:
    def __init__(self, problem_id: int, variant: Variant, run_case: Callable[[str], object]) -> None:
        self._problem_id = problem_id
        self._variant = variant
        self._run_case = run_case
        self._attempts: list[Attempt] = []
        self._first_case_with: dict[object, int] = {}

    def on_crash(self, case: int, explanation: str) -> str:
        first = self._first_case_with.setdefault(explanation, case)
        return explanation if first == case else f"The same error as in case {first}."

    def on_wrong(self, case: int, layout_path: str, expected: str, returned: object) -> str:
        attempt = Attempt(
            self._variant,
            expected,
            returned,
            printed=lambda: bool(self._run_quietly(layout_path)[1]),
            rerun=lambda _: self._run_quietly(layout_path)[0],
        )
        self._attempts.append(attempt)
        mistake, difference = diagnose(self._attempts)[-1], attempt.difference
        if not mistake and attempt.wrong_draws:
            mistake = explain_draws(
                [attempt.wrong_draws, *self._with_other_seeds(layout_path)], self._variant
            )
        first = self._first_case_with.setdefault(mistake or (difference and difference.part), case)
        if first == case:
            return self._whole_story(case, attempt, mistake)
        if difference and not mistake:
            return f"{difference.headline()} To see it: python p{self._problem_id}.py {case}"
        turn = f", at turn {difference.turn}" if difference and difference.turn else ""
        return f"The same mistake as in case {first}{turn}."

    def _whole_story(self, case: int, attempt: Attempt, mistake: TranscriptMistake | None) -> str:
        lines = [as_text(attempt.what_differs())]
        if mistake:
            lines.append(as_text(mistake.explain(self._variant)))
        elif (game := attempt.wrong_draws) and len(game.choices) >= game.first_wrong_turn:
            lines.append(f"The legal moves at that turn are {game.choices[game.first_wrong_turn - 1].legal}.")
        if attempt.difference and attempt.difference.turn:
            lines.append(f"Find the line that wrote it: python -m grader show p{self._problem_id} {case}")
            lines.append(f"Watch both games: python -m grader watch p{self._problem_id} {case}")
        return "\n".join(lines)

    def _with_other_seeds(self, layout_path: str) -> list[RandomGame]:
        """More games on the same board, since one short game cannot show how `random` is misused."""
        games = []
        with tempfile.TemporaryDirectory() as folder, contextlib.suppress(LayoutError):
            layout, path = read_layout(layout_path, self._variant), Path(folder, Path(layout_path).name)
            for seed in _OTHER_SEEDS:
                path.write_text(replace(layout, seed=seed).text, encoding="utf-8")
                games.append(game_from(str(self._run_quietly(str(path))[0]), seed, self._variant))
        return games

    def _run_quietly(self, layout_path: str) -> tuple[object, str]:
        """Run a case again, and return its result and what it prints, which was shown once already."""
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            return self._run_case(layout_path), printed.getvalue()
