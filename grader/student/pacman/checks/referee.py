"""Have the student's code play a case, and find out from its moves what really happened."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Protocol

from grader.student.core.answer import STOPPED, describe_failure
from grader.student.core.finding import Checked, Finding, Part, Place, picture, stopped_by, words
from grader.student.core.hashing import derive_seed
from grader.student.core.link import Allowance, Call, Link
from grader.student.core.syntax import is_blank
from grader.student.pacman.diagnosis.next_steps import with_next_step, with_remedy
from grader.student.pacman.diagnosis.origins import lines_behind, watcher, with_lines, with_why_no_moves
from grader.student.pacman.layout import Layout, layout_of
from grader.student.pacman.moves import check_moves, written_up_to
from grader.student.pacman.outcome import ONE_MOVE_GAME, Ending, Outcome, judge_game, judge_opening
from grader.student.pacman.replay import record
from grader.student.pacman.variant import Variant

PUBLIC_SECRET = "the positions that every student may see"  # seeds the kit's games
PROBE = "probe"  # labels a game that tests a search. Its seed is public, so the secret cannot move a mark
BREAK_CIRCLES = Part(
    "remedy",
    "Pac-Man may be walking in circles. Make him take the shortest path to the nearest food when it is safe. "
    "Eating food must count for more than standing near it. Break ties at random.",
)
# The codes of the findings for a game that could not be played, or not by the rules.
BREAKDOWNS = {"crashed", "syntax-error", "rule-broken", "wrong-return", "could-not-verify", "exited"}
BREAKDOWNS |= STOPPED.keys()
NOT_WRITTEN = Finding("not-written", "This function isn't written yet.")
_SECONDS_FOR_FIRST_GAME = 1
# Games that are soon over, however they are played. On the first, X leaves W no way back.
SHORT_GAMES = {
    1: layout_of(["%%%%%%%", "%P .WX%", "%%%%%%%"]),
    2: layout_of(["%%%%%%%%", "%P..% W%", "%%%%%%%%"]),
}
SHORT = "short"  # with its number, what `show` calls one


@dataclass(frozen=True)
class Signature:
    """What a problem's function takes after `problem`."""

    k: bool = False
    verbose: bool = False


class Check(Protocol):
    judges_moves: ClassVar[bool]  # and not the whole transcript

    def run(self, referee: Referee) -> Checked: ...


class Referee:
    def __init__(self, link: Link, variant: Variant, signature: Signature, secret: str) -> None:
        self.link = link
        self.variant = variant
        self.signature = signature
        self._secret = secret
        self.seed: int | None = None  # of every game, when `show` repeats one of the marker's
        self._crashes: dict[Place | None, Outcome] = {}  # the first that `show` can repeat, at each line
        self._verbose: bool | None = None  # until it is known which gives a transcript
        self.log: Any = None  # where the code keeps its moves, if that was found
        self.search_loss = 0.0  # the share of the problem that the faults of its search have cost

    def run(self, checks: Sequence[Check]) -> list[Checked]:
        """Run a problem's checks, once the link has found the student's function."""
        module, blank = self.link.module, checks[0].judges_moves and self.find_blank()
        found = [stopped_by(blank)] if blank else [check.run(self) for check in checks]
        if not (checks[0].judges_moves or found[0].passed) and self._is_starter():
            found = [stopped_by(NOT_WRITTEN)]
        self._tell_of_other_crashes({finding.place for each in found for finding in each.findings})
        return [
            replace(each, findings=[with_next_step(one, module) for one in each.findings]) for each in found
        ]

    def request(self, layout: Layout, seed: int, seconds: float, k: int = 1, **options: Any) -> Call:
        """The call that plays a layout. The globals are those that the original starters' `__main__` sets."""
        problem, verbose = self.link.module, bool(self._verbose)
        arguments = ([k] if self.signature.k else []) + ([verbose] if self.signature.verbose else [])
        lent = {"k": k, "verbose": verbose, "problem_id": int(problem[1:])}
        lent |= {"test_case_id": 1, "num_trials": 1}
        path = f"test_cases/{problem}/1.prob"
        return Call(path, layout.text, seed, seconds, tuple(arguments), globals=lent, **options)

    def play(
        self,
        allowance: Allowance,
        layout: Layout,
        k: int,
        label: object,
        seconds: float,
        turns: int = 0,
        name: str = "",
        **options: Any,
    ) -> Outcome:
        """Play a game, judged by its moves. The same `label` and layout give the same random numbers.

        If the log was found, the game is stopped after `turns`. `name` is what `show` calls the game.
        The options are those of a `Call`.
        """
        secret = PUBLIC_SECRET if label == PROBE else self._secret
        seed = self.seed or derive_seed(secret, self.link.module, layout.text, label)
        stop = {"log": self.log, "stop_after": turns} if turns else {}
        option = "" if secret == PUBLIC_SECRET else f" --seed {seed:x}"
        again = (Part("command", f"python -m grader show {self.link.module} {name}{option}"),) if name else ()

        def attempt() -> Outcome:
            keep = layout.variant.move_pattern
            call = self.request(layout, seed, seconds, k, deep_copy=True, keep=keep, **stop, **options)
            answer = allowance.call(call)
            if not answer.returned:
                ending = Ending.TIMED_OUT if answer.timed_out else Ending.FAILED
                failed = Outcome(layout, ending, describe_failure(answer), answer=answer, again=again)
                if again and failed.trouble and failed.trouble.code == "crashed":
                    self._crashes.setdefault(answer.place, failed)
                return failed
            outcome = (judge_opening if answer.stopped else judge_game)(layout, answer.value)
            outcome = replace(outcome, answer=answer, again=again, watch=watcher(self.link, call))
            if not answer.stopped:
                self._advise(outcome)
            return outcome

        game = attempt()
        if self._verbose is None and game.answer and game.answer.returned:
            self._verbose = game.ending == Ending.FAILED  # some code writes a transcript only to print it
            if self._verbose and (retry := attempt()).moves:
                return retry
            self._verbose = False
        return game

    def find_log(self, most_ghosts: int) -> None:
        """Learn from a short game where the code keeps its moves, so that later games can be stopped."""
        self.log = None
        for number, layout in SHORT_GAMES.items():
            if len(layout.ghosts) <= most_ghosts and not self.log:
                answer = self.play_short_game(number, watch=True).answer
                self.log = answer and answer.log

    def play_short_game(self, number: int, **options: Any) -> Outcome:
        layout, name = SHORT_GAMES[number].under(self.variant), f"{SHORT}{number}"
        return self.play(
            Allowance(self.link), layout, 2, PROBE, _SECONDS_FOR_FIRST_GAME, name=name, **options
        )

    def find_blank(self) -> Finding | None:
        """Find out with one tiny game whether the function is still blank, so that this is said once."""
        layout = ONE_MOVE_GAME.under(self.variant)
        game = self.play(Allowance(self.link), layout, 1, "first", _SECONDS_FOR_FIRST_GAME)
        claims_a_win = "Pacman" in str(game.answer and game.answer.value)
        if game.lists_no_moves and not claims_a_win and self._is_starter():
            return NOT_WRITTEN
        may_search = self.signature.k and game.answer and game.answer.returned  # and only lack its game loop
        is_empty = game.trouble and game.trouble.code == "not-written"
        return explain_trouble(game) if is_empty and not may_search else None

    def _tell_of_other_crashes(self, told: Collection[Place | None]) -> None:
        """A crash in a game that is not marked costs nothing, but the student should know of it."""
        for place, game in self._crashes.items():
            if game.trouble and place not in told:
                finding = with_remedy(with_layout(game.trouble, game.layout)).adding(*game.again)
                heading = "Your code also crashed in a game that is not marked:"
                self.link.advice[f"crashed at {place}"] = replace(finding.under(heading), code="also-crashed")

    def _is_starter(self) -> bool:
        return is_blank(self.link.files[f"{self.link.module}.py"], [self.link.function])

    def _advise(self, game: Outcome) -> None:
        for advice in game.advice:
            self.link.advice.setdefault(advice.code, advice.adding(*game.again) if advice.details else advice)


def report_troubles(
    games: Sequence[Outcome], played: int, consequence: str, cost: float = 0
) -> list[Finding]:
    """One finding for each kind of trouble: how often it came, its best example, and its part of `cost`."""
    by_kind: dict[tuple[str, str], list[Outcome]] = {}
    for game in games:
        if game.trouble:
            line = game.trouble.place if game.trouble.code == "crashed" else None
            by_kind.setdefault((game.trouble.code, str(line)), []).append(game)
    findings = []
    for _, some in sorted(by_kind.items(), key=lambda item: (-len(item[1]), item[0])):
        game = min(some, key=lambda game: (not game.again, len(game.moves)))
        heading = f"This happened in {len(some)} of {played} games {consequence}:"
        finding = explain_trouble(game).under(heading)
        if game.ending == Ending.BROKE_RULE:
            replay = record(game.transcript, turn=len(game.moves) + 1, variant=game.layout.variant)
            finding = replace(finding, replay=replay)
        elif game.ending != Ending.CUT_SHORT or cost:
            finding = with_layout(finding, game.layout)
        share = len(some) / sum(map(len, by_kind.values()))
        findings.append(replace(finding.adding(*game.again), cost=cost * share))
    return findings


def explain_trouble(game: Outcome) -> Finding:
    """A game's trouble, with the lines of code behind it. That takes another run of the game."""
    assert game.trouble
    layout = game.layout
    if game.watch and game.trouble.code in ("could-not-verify", "not-written"):
        return with_why_no_moves(game.trouble, game.watch)
    if not (game.watch and game.ending == Ending.BROKE_RULE):
        return game.trouble
    written, word = game.transcript, "Pacman"  # if every move is legal, so that the win is what is wrong
    if broken := check_moves(layout, game.transcript).rule_break:
        written, word = written_up_to(layout, game.transcript, broken.turn - 1), broken.wrong_word
    return with_lines(game.trouble, lines_behind(game.watch, written, word, layout.variant))


def with_layout(finding: Finding, layout: Layout) -> Finding:
    return finding.adding(words("The game started on this board:"), picture("\n".join(layout.rows)))
