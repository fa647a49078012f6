"""What `python p1.py` prints under a FAILED line: the whole story once, then one line for each repeat."""

from __future__ import annotations

import contextlib
import io
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from grader.student.core.finding import as_text
from grader.student.pacman.diagnosis.attempt import Attempt, diagnose
from grader.student.pacman.diagnosis.draws import RandomGame, explain_draws, game_from
from grader.student.pacman.diagnosis.mistakes import Mistake
from grader.student.pacman.layout import LayoutError, read_layout
from grader.student.pacman.variant import Variant

_OTHER_SEEDS = range(12, 28)


@dataclass
class Tutor:
    problem: int
    variant: Variant
    run_case: Callable[[str], object]  # given the path of its layout
    attempts: list[Attempt] = field(default_factory=list)
    first_case_with: dict[object, int] = field(default_factory=dict)  # for each fault

    def on_crash(self, case: int, explanation: str) -> str:
        first = self.first_case_with.setdefault(explanation, case)
        return explanation if first == case else f"The same error as in case {first}."

    def on_wrong(self, case: int, path: str, expected: str, returned: object) -> str:
        printed, rerun = (lambda: bool(self._rerun(path)[1])), (lambda _: self._rerun(path)[0])
        self.attempts.append(attempt := Attempt(self.variant, expected, returned, printed, rerun))
        mistake, difference = diagnose(self.attempts)[-1], attempt.difference
        if not mistake and attempt.wrong_draws:
            mistake = explain_draws([attempt.wrong_draws, *self._with_other_seeds(path)], self.variant)
        first = self.first_case_with.setdefault(mistake or (difference and difference.part), case)
        if first == case:
            return "\n".join(self._whole_story(case, attempt, mistake))
        if difference and not mistake:
            return f"{difference.headline()} To see it: python p{self.problem}.py {case}"
        turn = f", at turn {difference.turn}" if difference and difference.turn else ""
        return f"The same mistake as in case {first}{turn}."

    def _whole_story(self, case: int, attempt: Attempt, mistake: Mistake | None) -> Iterator[str]:
        yield as_text([*attempt.what_differs(), *(mistake.explain(self.variant) if mistake else ())])
        if not mistake and attempt.wrong_draws and (choices := attempt.wrong_draws.from_first_wrong):
            yield f"The legal moves at that turn are {choices[0].legal}."
        if attempt.difference and attempt.difference.turn:
            yield f"Find the line that wrote it: python -m grader show p{self.problem} {case}"
            yield f"Watch both games: python -m grader watch p{self.problem} {case}"

    def _with_other_seeds(self, layout_path: str) -> Iterator[RandomGame]:
        """More games on the same board, since one short game cannot show how `random` is misused."""
        with tempfile.TemporaryDirectory() as folder, contextlib.suppress(LayoutError):
            layout, path = read_layout(layout_path, self.variant), Path(folder, Path(layout_path).name)
            for seed in _OTHER_SEEDS:
                path.write_text(replace(layout, seed=seed).text, encoding="utf-8")
                yield game_from(self._rerun(str(path))[0], seed, self.variant)

    def _rerun(self, layout_path: str) -> tuple[object, str]:
        """Run a case again, and return its result and what it prints, which was shown once already."""
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            return self.run_case(layout_path), printed.getvalue()
