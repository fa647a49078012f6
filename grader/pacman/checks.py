"""What the marker adds to the kit's checks: all that is hidden, or that would give the exercise away."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from grader.marking.sandbox.link import ContainedLink
from grader.pacman.game.rules import replay, transcript
from grader.pacman.game.situations import broken_rule, rules_in_game
from grader.pacman.ghost_audit import ALARM, GhostAudit
from grader.pacman.hidden import PlayedCase
from grader.student.core.finding import Checked, Finding, Part, method
from grader.student.core.link import Allowance, Link
from grader.student.pacman.checks.exact import ExactCase, ExactCheck, Fault
from grader.student.pacman.checks.lines import LineCheck
from grader.student.pacman.checks.referee import Referee, report_troubles
from grader.student.pacman.checks.wins import SEARCH_DEPTH, WinCheck
from grader.student.pacman.difference import Difference, first_difference
from grader.student.pacman.layout import Layout
from grader.student.pacman.outcome import Ending, Outcome

_GAMES_PROOFREAD = 10
_LONGEST_PROOFREAD_TURNS = 500
_MOST_COIN_GAMES = 600
_SECONDS_PER_COIN_GAME = 2
_SECONDS_FOR_COIN_GAMES = 30


class ProofreadingReferee(Referee):
    """Also compares the first few transcripts with the ones that the rules give for their moves."""

    _proofread = 0

    def play(self, *arguments: Any, **options: Any) -> Outcome:
        game = super().play(*arguments, **options)
        _note_on_record(self.link, _how_it_ended(game))
        return game

    def _advise(self, game: Outcome) -> None:
        super()._advise(game)
        if (
            self._proofread < _GAMES_PROOFREAD
            and 1 < len(game.moves) <= _LONGEST_PROOFREAD_TURNS
            and not game.trouble
        ):
            self._proofread += 1
            expected = transcript(game.layout, replay(game.layout, game.moves))
            if game.transcript != expected:
                seen = "Your transcript differs from the format of problem 1. That costs nothing here."
                details = tuple(first_difference(expected, game.transcript, self.variant).explain())
                self.link.advice.setdefault("format-slip", Finding("format-slip", seen, details=details))


class HiddenExactCheck(ExactCheck):
    """Has the hidden cases, and knows which rule each line of a transcript follows."""

    def _try(
        self, referee: Referee, allowance: Allowance, case: ExactCase, hidden: bool = False
    ) -> Fault | None:
        is_run, fault = not allowance.spent, super()._try(referee, allowance, case, hidden)
        if is_run and (numbers := [number for number, each in self.public.items() if each is case]):
            _note_on_record(referee.link, case=numbers[0])
        if not fault or fault.attempt:
            _note_on_record(referee.link, _in_words(fault.finding, fault.rule) if fault else "right")
        return fault

    def broken_rule(self, case: ExactCase, difference: Difference) -> str:
        assert isinstance(case, PlayedCase)
        return case.layout.variant.fill_in(broken_rule(case.turns, difference).value)

    def example_of(self, rule: str) -> ExactCase | None:
        for case in self.examples:
            assert isinstance(case, PlayedCase)
            if rule in {case.layout.variant.fill_in(each.value) for each in rules_in_game(case.turns)}:
                return case
        return None


@dataclass(frozen=True)
class AuditedWinCheck(WinCheck):
    """Also tests that the wins are against random ghosts."""

    coin_layouts: Sequence[Layout]

    def play(self, referee: Referee, allowance: Allowance, number: int, rounds: int = 0) -> Outcome:
        game = super().play(referee, allowance, number, rounds)
        _note_on_record(referee.link, purpose="wins", case=self.arenas[number % len(self.arenas)].case)
        return game

    def audit_ghosts(
        self, referee: Referee, allowance: Allowance, games: list[Outcome], earned: float
    ) -> list[Finding]:
        audit = GhostAudit()
        for game in games:
            audit.observe(game, on_coin_layout=False)
        for number in range(len(games), self.test.max_games):
            if allowance.spent or not audit.wants_more_games:
                break
            audit.observe(self.play(referee, allowance, number), on_coin_layout=False)
            _note_on_record(referee.link, purpose="ghosts")
        coin_games = self._play_coin_games(referee, audit)
        return _report_ghosts(audit, coin_games, earned)

    def _play_coin_games(self, referee: Referee, audit: GhostAudit) -> list[Outcome]:
        allowance = Allowance(referee.link, _SECONDS_FOR_COIN_GAMES)
        games: list[Outcome] = []
        while audit.wants_more_coin_games and len(games) < _MOST_COIN_GAMES and not allowance.spent:
            layout = self.coin_layouts[len(games) % len(self.coin_layouts)]
            games.append(referee.play(allowance, layout, SEARCH_DEPTH, len(games), _SECONDS_PER_COIN_GAME))
            audit.observe(games[-1], on_coin_layout=True)
            _note_on_record(referee.link, purpose="ghosts")
        return games


class AuditedLineCheck(LineCheck):
    """Also tests that the ghosts are random in these very games."""

    def run(self, referee: Referee) -> Checked:
        audit = GhostAudit()

        def observed(game: Outcome) -> Outcome:
            audit.observe(game, on_coin_layout=False)
            _note_on_record(referee.link, purpose="wins")
            return game

        checked = self.judge(referee, map(observed, self.play(referee)))
        if checked.passed and audit.alarms():
            return replace(checked, findings=[*checked.findings, *_report_ghosts(audit, [], earned=1)])
        return checked


def _note_on_record(link: Link, outcome: str = "", **notes: object) -> None:
    """Say what the last call was for, or what its answer came to, for the staff's list of games."""
    if isinstance(link, ContainedLink) and link.record:
        link.record[-1] |= notes
        if outcome and link.record[-1]["outcome"] == "returned":
            link.record[-1]["outcome"] = outcome


def _how_it_ended(game: Outcome) -> str:
    if game.trouble:
        rules = (part.text for part in game.trouble.details if part.kind == "rule")
        return _in_words(game.trouble, next(rules, ""))
    return {Ending.WON: "won", Ending.LOST: "lost"}.get(game.ending, "stopped early")


def _in_words(trouble: Finding, rule: str) -> str:
    return trouble.code.replace("-", " ") + (f": {rule}" if rule else "")


def _report_ghosts(audit: GhostAudit, coin_games: list[Outcome], earned: float) -> list[Finding]:
    if audit.alarms():
        remedy = "Let each ghost use random.choice on all its legal moves. Play only one game in each call."
        odds = f"Random ghosts give a shortfall like that less than once in {ALARM:,} markings."
        seen = "\n".join(["Your ghosts catch Pac-Man less often than random ghosts would.", *audit.alarms()])
        details, question = (Part("remedy", remedy), method(odds)), "Is it a slip, or a cheat?"
        return [Finding("ghosts-not-random", seen, earned, details, question=question, held_back=True)]
    chances = audit.coin_captures.chances
    if audit.coin_captures.cleared and chances >= len(coin_games) / 4:
        return []
    seen = "We could not tell if your ghosts move at random. You lost no points for this."
    how = method(f"{len(coin_games)} games on small layouts gave {chances} chances of a capture.")
    troubles = report_troubles(coin_games, len(coin_games), "that tested your ghosts")
    unsettled = Finding("ghosts-not-checked", seen, details=(how,), question="Are the wins honest?")
    return [unsettled, *(replace(trouble, question=None) for trouble in troubles)]
