"""Show a wrong move: the board, what follows from it, and what was better."""

from grader.pacman.probes.bank import Search
from grader.pacman.probes.oracle import LOSS, Oracle
from grader.pacman.probes.trial import Trial
from grader.pacman.rules import State, Turn


def show_wrong_move(trial: Trial) -> str:
    assert trial.wrong_turn
    state, move, _ = trial.wrong_turn
    k, oracle = trial.probe.k, Oracle()
    explain = _explain_minimax if trial.probe.search == Search.MINIMAX else _explain_expectimax
    heading = f"With k = {k}, on this board, {state.actor} moved {move}:"
    return "\n".join([heading, state.draw(), *explain(oracle, state, move, k)])


def _explain_minimax(oracle: Oracle, state: State, move: str, k: int) -> list[str]:
    turns = k * state.turns_per_round
    values = {other: oracle.forced(state.after(other), turns - 1) for other in state.moves()}
    better = (min if state.mover else max)(values, key=values.__getitem__)
    if state.mover:
        line = _spell(oracle.forced_line(state, better, turns))
        return [f"That lets Pac-Man get away. Moving {better} catches him whatever he does: {line}."]
    if values[move] == LOSS:
        line = _spell(oracle.forced_line(state, move, turns))
        return [f"That loses whatever he does next: {line}. After {better} the ghosts cannot force that."]
    line = _spell(oracle.forced_line(state, better, turns))
    return [f"That gives up a win. Moving {better} wins within {_rounds(k)} whatever the ghosts do: {line}."]


def _explain_expectimax(oracle: Oracle, state: State, move: str, k: int) -> list[str]:
    odds = {other: oracle.odds_of(state, other, k) for other in state.moves()}
    better = max(odds, key=odds.__getitem__)
    lines = [f"Within {_rounds(k)}, if he plays on as well as possible:"]
    for other in (move, better):
        wins = f" and wins {odds[other].win:.0%}" if odds[better].win else ""
        lines.append(f"  after {other} he is caught in {1 - odds[other].survive:.0%} of games{wins}")
    if odds[move].survive < 1:
        lines.append(f"A losing line: {_spell(_likeliest_loss(oracle, state, move, k))}.")
    return lines


def _likeliest_loss(oracle: Oracle, state: State, move: str, k: int) -> list[Turn]:
    """Pac-Man does his best to survive, and each ghost happens to make its most dangerous move."""
    line = [Turn(state, move, state.after(move))]
    for turns_left in reversed(range(k * state.turns_per_round - 1)):
        if (state := line[-1].after).winner:
            break
        survival = {other: oracle.odds(state.after(other), turns_left).survive for other in state.moves()}
        move = (min if state.mover else max)(survival, key=survival.__getitem__)
        line.append(Turn(state, move, state.after(move)))
    return line


def _spell(line: list[Turn]) -> str:
    return ", ".join(f"{turn.before.actor} {turn.move or 'stuck'}" for turn in line)


def _rounds(k: int) -> str:
    return "1 round" if k == 1 else f"{k} rounds"
