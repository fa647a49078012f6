"""Work out what each move of a probe leads to, and which are wrong, so that the kit needs no search."""

from collections.abc import Iterator

from grader.pacman.game.rules import State, start
from grader.pacman.probes.oracle import LOSS, OPEN, WIN, Oracle
from grader.student.pacman.checks.probes import DecisionPoint, Family, Prospect, Search
from grader.student.pacman.layout import Layout

_OUTCOMES = {
    WIN: "Pac-Man wins, whatever the ghosts do",
    OPEN: "the game goes on",
    LOSS: "Pac-Man is caught, whatever he does",
}

Foreseen = Iterator[tuple[str, str, list[str]]]  # each move, the best first, with its outcome and its line


def decision_points(search: Search, family: Family, k: int, layout: Layout) -> list[DecisionPoint]:
    """The turns that are judged, if they have a wrong move."""
    oracle, decisions = Oracle(), []
    foresee = _against_best_ghosts if search == Search.MINIMAX else _against_random_ghosts
    for moves, state in _judged_positions(start(layout), family.judges_ghosts):
        if wrong := oracle.wrong_moves(search, state, k):
            prospects = [Prospect(*each, is_wrong=each[0] in wrong) for each in foresee(oracle, state, k)]
            decisions.append(DecisionPoint(moves, prospects))
    return decisions


def _judged_positions(
    state: State, ghosts: bool, moves: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], State]]:
    """Pac-Man's first turn, or every way in which a ghost can come to its first turn."""
    if bool(state.mover) == ghosts:
        yield moves, state
    for move in state.moves() if ghosts else ():
        after = state.after(move)
        if after.mover and not after.winner:
            yield from _judged_positions(after, ghosts, (*moves, move))


def _against_best_ghosts(oracle: Oracle, state: State, k: int) -> Foreseen:
    turns = k * state.turns_per_round
    values = {move: oracle.forced(state.after(move), turns - 1) for move in state.moves()}
    for move in sorted(values, key=values.__getitem__, reverse=not state.mover):
        line = [] if values[move] == OPEN else _forced_line(oracle, state, move, turns)
        yield move, _OUTCOMES[values[move]], line


def _against_random_ghosts(oracle: Oracle, state: State, k: int) -> Foreseen:
    turns = k * state.turns_per_round
    odds = {move: oracle.odds_of(state, move, k) for move in state.moves()}
    for move in sorted(odds, key=odds.__getitem__, reverse=True):
        win, survive = odds[move]
        if survive < 1:
            line = _likeliest_loss(oracle, state, move, turns)
        else:
            line = _forced_line(oracle, state, move, turns) if win == 1 else []
        yield move, f"he wins {win:.0%} of games, and is caught in {1 - survive:.0%}", line


def _forced_line(oracle: Oracle, state: State, move: str, turns: int) -> list[str]:
    """From `move` on, best play to a forced end: the winner hurries and the loser holds out."""
    line = [move]
    while not (state := state.after(line[-1])).winner:
        outcome = oracle.forced(state, turns)
        delays = {
            move: next((t for t in range(turns) if oracle.forced(state.after(move), t) == outcome), turns)
            for move in state.moves()
        }
        is_winner = (state.mover == 0) == (outcome == WIN)
        line.append((min if is_winner else max)(delays, key=delays.__getitem__))
    return line


def _likeliest_loss(oracle: Oracle, state: State, move: str, turns: int) -> list[str]:
    """From `move` on, Pac-Man does his best, and each ghost makes its most dangerous move."""
    line = [move]
    while len(line) < turns and not (state := state.after(line[-1])).winner:
        left = turns - len(line) - 1
        survival = {move: oracle.odds(state.after(move), left).survive for move in state.moves()}
        line.append((min if state.mover else max)(survival, key=survival.__getitem__))
    return line
