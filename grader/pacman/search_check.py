"""P5, and most of P6: is it really minimax, or expectimax, to depth k?"""

from collections import Counter
from dataclasses import dataclass, replace

from grader.marking.sandbox.session import Allowance
from grader.pacman.games import Ending, Referee, report_troubles
from grader.pacman.probes.bank import Family, Probe, Search, turned
from grader.pacman.probes.diagnosis import UNEXPLAINED, Mistake, diagnose_ghosts, diagnose_pacman
from grader.pacman.probes.evidence import show_wrong_move
from grader.pacman.probes.trial import Prober, Result, Trial, later_wrong_move
from grader.student.core.finding import Finding

GHOSTS_SHARE = 0.4  # of P5; the rest is for Pac-Man's search
SECONDS_FOR_PROBES = 60
_SECONDS_FOR_DIAGNOSIS = 30
_SECOND_CHANCES = 8
_MOST_NOT_CHECKED = 1 / 3


@dataclass(frozen=True)
class SearchCheck:
    search: Search
    pairs: list[tuple[Probe, Probe]]

    def __call__(self, referee: Referee) -> list[Finding]:
        prober = Prober(referee, Allowance(referee.session, SECONDS_FOR_PROBES))
        pairs = [(prober.run(first), prober.run(second)) for first, second in self.pairs]
        trials = [trial for pair in pairs for trial in pair]

        diagnoser = Prober(referee, Allowance(referee.session, _SECONDS_FOR_DIAGNOSIS))
        infinite = self.search == Search.EXPECTIMAX and _uses_infinity(diagnoser, trials)
        wrong_moves = self._wrong_moves(diagnoser, pairs, infinite)
        is_known_wrong = any(finding.cost for finding in wrong_moves)
        if not is_known_wrong:
            trials += _second_chances(prober, trials)

        counts = Counter(trial.result for trial in trials)
        summary = (
            f"Your {self.search} was given {len(trials)} small positions that wins and losses decide: "
            f"{counts[Result.RIGHT]} right, {counts[Result.WRONG]} wrong, "
            f"{counts[Result.SPOILED]} spoiled by an error or a broken rule, "
            f"{counts[Result.NOT_CHECKED]} not checked because the game did not finish."
        )
        findings = [Finding("search-probes", summary)]
        not_checked = _not_checked(trials, is_known_wrong)
        # Each loss is a share of what the ones before it left.
        for losses in (_spoiled(trials), not_checked, wrong_moves or _stray_moves(trials)):
            left = 1 - sum(finding.cost for finding in findings)
            findings += [replace(finding, cost=finding.cost * left) for finding in losses]
        return findings

    def _wrong_moves(self, prober: Prober, pairs: list[tuple[Trial, Trial]], infinite: bool) -> list[Finding]:
        ghosts = [trial for pair in pairs for trial in pair if trial.probe.family.judges_ghosts]
        pacman = [pair for pair in pairs if not pair[0].probe.family.judges_ghosts]
        findings = []
        if any(trial.wrong_turn for pair in pacman for trial in pair):
            mistake, example = diagnose_pacman(prober, pacman, infinite)
            findings.append(_finding(mistake, example, stake=1 - GHOSTS_SHARE * bool(ghosts)))
        if wrong := [trial for trial in ghosts if trial.wrong_turn]:
            example = min(wrong, key=lambda trial: (trial.probe.k, trial.probe.states))
            findings.append(_finding(diagnose_ghosts(ghosts), example, stake=GHOSTS_SHARE))
        return findings


def _second_chances(prober: Prober, trials: list[Trial]) -> list[Trial]:
    """Whether a correct player dawdles depends on how he breaks ties, so turn an unseen family's boards."""
    extra = []
    for family in (family for family in Family if family.may_cycle):
        tried = [trial for trial in trials if trial.probe.family == family]
        if all(trial.result == Result.NOT_CHECKED for trial in tried):
            for probe in [turned(trial.probe, way) for way in (1, 4) for trial in tried][:_SECOND_CHANCES]:
                extra.append(prober.run(probe))
                if extra[-1].result != Result.NOT_CHECKED:
                    break
    return extra


def _stray_moves(trials: list[Trial]) -> list[Finding]:
    """Wrong moves beyond those that the probes were made for. They fit no pattern, so a person decides."""
    stray = list(filter(None, map(later_wrong_move, trials)))
    return [_finding(UNEXPLAINED, min(stray, key=lambda trial: trial.probe.k), stake=0)] if stray else []


def _finding(mistake: Mistake, example: Trial, stake: float) -> Finding:
    message = f"{mistake.message}\n{show_wrong_move(example)}"
    return Finding(mistake.code, message, cost=stake * mistake.cost, review=not mistake.cost)


def _uses_infinity(prober: Prober, trials: list[Trial]) -> bool:
    wrong = [trial.probe for trial in trials if trial.wrong_turn and trial.probe.family != Family.FAR_PRIZE]
    watched = (prober.run(probe, watch=True).game for probe in wrong[:3])
    return any(game.answer.infinite for game in watched if game)


def _spoiled(trials: list[Trial]) -> list[Finding]:
    """A game with a wrong move may also break a rule; in P5 that counts too."""
    games = [trial.game for trial in trials if trial.game and trial.game.ending != Ending.TIMED_OUT]
    spoiled = [
        trial.game
        for trial in trials
        if trial.game
        and (
            trial.result == Result.SPOILED
            or (trial.probe.search == Search.MINIMAX and trial.game.ending == Ending.BROKE_RULE)
        )
    ]
    counts = Counter(game.trouble.code for game in spoiled if game.trouble)
    findings = report_troubles(spoiled, len(games), "which earn nothing")
    return [replace(finding, cost=counts[finding.code] / len(games)) for finding in findings]


def _not_checked(trials: list[Trial], is_known_wrong: bool) -> list[Finding]:
    """A few cost nothing. Points are held back only when most of the search went unseen."""
    required = [trial for trial in trials if not trial.probe.family.may_cycle]
    missing = [trial for trial in required if trial.result == Result.NOT_CHECKED]
    kinds = {(trial.probe.family, trial.probe.k) for trial in trials}
    unseen = kinds - {(t.probe.family, t.probe.k) for t in trials if t.result != Result.NOT_CHECKED}
    share = len(missing) / len(required)
    if share <= _MOST_NOT_CHECKED and (is_known_wrong or not unseen):
        return []
    held_back = share if share > 1 / 2 else 0
    lines = [
        "Too many games did not finish within the limit, so your search could not be fully checked. "
        + ("Their points are held back until a person has looked." if held_back else "No points were taken."),
        "If the game goes round in circles, end it as a draw.",
    ]
    unfinished = (trial.game for trial in trials if trial.result == Result.NOT_CHECKED)
    if game := next((game for game in unfinished if game and game.trouble), None):
        assert game.trouble
        lines += [game.trouble.message, "One layout on which this happened:", *game.layout.rows]
    return [Finding("search-not-checked", "\n".join(lines), cost=held_back, review=True)]
