"""Work out what each move of a public probe leads to, so that `show` can explain it with no search."""

from collections.abc import Iterator

from grader.pacman.game.rules import State, start
from grader.pacman.probes.oracle import LOSS, WIN, Oracle
from grader.pacman.probes.solving import likeliest_loss
from grader.student.pacman.checks.probes import DecisionPoint, Prospect, Search, SolvedProbe


def decision_points(probe: SolvedProbe) -> list[DecisionPoint]:
    oracle, decisions = Oracle(), []
    for moves in dict.fromkeys(wrong.moves[:-1] for wrong in probe.wrong_moves):
        state = start(probe.layout)
        for move in moves:
            state = state.after(move)
        foresee = _against_best_ghosts if probe.search == Search.MINIMAX else _against_random_ghosts
        decisions.append(DecisionPoint(moves, list(foresee(oracle, state, probe.k))))
    return decisions


def _against_best_ghosts(oracle: Oracle, state: State, k: int) -> Iterator[Prospect]:
    turns = k * state.turns_per_round
    values = {move: oracle.forced(state.after(move), turns - 1) for move in state.moves()}
    outcomes = {WIN: "Pac-Man wins, whatever the ghosts do", LOSS: "Pac-Man is caught, whatever he does"}
    for move in sorted(values, key=values.__getitem__, reverse=not state.mover):
        if values[move] in outcomes:
            line = [turn.move for turn in oracle.forced_line(state, move, turns)]
            yield Prospect(move, outcomes[values[move]], line)
        else:
            yield Prospect(move, "the game goes on", [])


def _against_random_ghosts(oracle: Oracle, state: State, k: int) -> Iterator[Prospect]:
    odds = {move: oracle.odds_of(state, move, k) for move in state.moves()}
    for move in sorted(odds, key=odds.__getitem__, reverse=True):
        win, survive = odds[move]
        if survive < 1:
            line = likeliest_loss(oracle, state, move, k)
        else:
            line = oracle.forced_line(state, move, k * state.turns_per_round) if win == 1 else []
        outcome = f"he wins {win:.0%} of games, and is caught in {1 - survive:.0%}"
        yield Prospect(move, outcome, [turn.move for turn in line])
