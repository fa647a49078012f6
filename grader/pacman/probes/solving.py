"""Work out a probe's wrong moves, and put into words what follows from each and what was better."""

from collections.abc import Iterator
from functools import lru_cache

from grader.pacman.game.rules import State, Turn, start
from grader.pacman.probes.bank import Probe
from grader.pacman.probes.oracle import LOSS, Oracle
from grader.student.pacman.checks.probes import Search, SolvedProbe, WrongMove
from grader.student.pacman.layout import Layout
from grader.student.pacman.moves import spell_turn
from grader.student.pacman.variant import Variant


def solved(probe: Probe, variant: Variant) -> SolvedProbe:
    layout = probe.layout.under(variant)
    wrong_moves = [
        _explained(probe.search, state, probe.k, (*moves, move))
        for moves, state in _judged_positions(start(layout), probe.family.judges_ghosts)
        for move in sorted(_oracle_for(layout).wrong_moves(probe.search, state, probe.k))
    ]
    return SolvedProbe(
        probe.search, probe.family, probe.k, probe.states, layout, probe.cpu_seconds, wrong_moves, probe.name
    )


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


@lru_cache(1)
def _oracle_for(layout: Layout) -> Oracle:
    return Oracle()


def _explained(search: Search, state: State, k: int, moves: tuple[str, ...]) -> WrongMove:
    explain = _explain_minimax if search == Search.MINIMAX else _explain_expectimax
    why = " ".join(explain(_oracle_for(state.layout), state, moves[-1], k))
    return WrongMove(moves, state.draw(), why)


def _explain_minimax(oracle: Oracle, state: State, move: str, k: int) -> list[str]:
    turns = k * state.turns_per_round
    values = {other: oracle.forced(state.after(other), turns - 1) for other in state.moves()}
    better = (min if state.mover else max)(values, key=values.__getitem__)
    if state.mover:
        line = _spell(oracle.forced_line(state, better, turns))
        return [f"That lets Pac-Man get away. After {better} he is caught, whatever he does.", line]
    if values[move] == LOSS:
        line = _spell(oracle.forced_line(state, move, turns))
        return [f"Now the ghosts can always catch him. After {better} they could not.", line]
    line = _spell(oracle.forced_line(state, better, turns))
    return [f"That misses a win. After {better} he wins within {_rounds(k)}, whatever the ghosts do.", line]


def _explain_expectimax(oracle: Oracle, state: State, move: str, k: int) -> list[str]:
    odds = {other: oracle.odds_of(state, other, k) for other in state.moves()}
    better = max(odds, key=odds.__getitem__)
    lines = [f"Suppose that Pac-Man plays his best for {_rounds(k)}."]
    for other in (move, better):
        wins = f" and wins {odds[other].win:.0%}" if odds[better].win else ""
        lines.append(f"After {other} he is caught in {1 - odds[other].survive:.0%} of games{wins}.")
    if odds[move].survive < 1:
        lines.append(_spell(likeliest_loss(oracle, state, move, k)))
    return lines


def likeliest_loss(oracle: Oracle, state: State, move: str, k: int) -> list[Turn]:
    """A line in which Pac-Man does his best, and each ghost makes its most dangerous move."""
    line = [Turn(state, move, state.after(move))]
    for turns_left in reversed(range(k * state.turns_per_round - 1)):
        if (state := line[-1].after).winner:
            break
        survival = {other: oracle.odds(state.after(other), turns_left).survive for other in state.moves()}
        move = (min if state.mover else max)(survival, key=survival.__getitem__)
        line.append(Turn(state, move, state.after(move)))
    return line


def _spell(line: list[Turn]) -> str:
    turns = (spell_turn(turn.before.actor, turn.move, turn.before.layout.variant) for turn in line)
    return f"For example: {' '.join(turns)}"


def _rounds(k: int) -> str:
    return "1 round" if k == 1 else f"{k} rounds"
