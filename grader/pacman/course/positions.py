"""Make the kit's ladder: add a tiny board for each step, name every position, and store its answers."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from grader.pacman.game.rules import State, start
from grader.pacman.probes.bank import Probe, turned
from grader.pacman.probes.oracle import LOSS, WIN, Oracle, plain_search_size
from grader.pacman.probes.solving import likeliest_loss, solved
from grader.student.pacman.checks.probes import DecisionPoint, Family, Prospect, Search, SolvedProbe
from grader.student.pacman.checks.search import SearchCheck
from grader.student.pacman.layout import Layout, layout_of
from grader.student.pacman.variant import STAY, Variant
from grader.student.tutor.ladder import LadderCheck, Step, steps_of

_BOTH, _MINIMAX, _EXPECTIMAX = tuple(Search), (Search.MINIMAX,), (Search.EXPECTIMAX,)
_HALF_TURN = 3

# Each shows one idea and nothing else. Where food lures Pac-Man to his death, only a search saves him.
_TINY_BOARDS = (
    (_BOTH, Family.QUICK_WIN, 1, "%%%%%%%%/%.P %W %/%%%%%%%%"),
    (_BOTH, Family.TRAP, 1, "%%%%%%%%/%.  P.W%/%%%%%%%%"),
    (_BOTH, Family.TRAP, 2, "%%%%%%%%/%%%%%.%%/%.   PW%/%%%%%%%%"),
    (_BOTH, Family.LATER_GHOST, 1, "%%%%%%%%%%%/%W %.  P.X%/%%%%%%%%%%%"),
    (_BOTH, Family.STUCK_GHOST, 1, "%%%%%%%%%%/%W%.  P.X%/%%%%%%%%%%"),
    (_MINIMAX, Family.GAMBLE, 2, "%%%%%%%%%/%    P..%/%%%%%%W%%/%%%%%% %%/%%%%%%%%%"),
    (_EXPECTIMAX, Family.DARE, 1, "%%%%%%%%%/%W.P   .%/%%%%X%%%%/%%%%  %%%/%%%%%%%%%"),
    (_MINIMAX, Family.POUNCE, 1, "%%%%%%/%P W %/%%.%%%/%%%%%%"),
)


def with_ladder(check: SearchCheck) -> LadderCheck:
    tiny = list(_tiny_probes(check.search, check.probes[0].layout.variant))
    steps = {probe.layout: _last_step_needed(probe) for probe in (*tiny, *check.probes)}
    names: dict[Layout, str] = {}
    for number, step in enumerate(steps_of(check.search), 1):
        by_size = sorted(check.probes, key=lambda probe: (probe.k, probe.states))
        on_step = (probe for probe in (*tiny, *by_size) if steps[probe.layout] == step)
        names |= {probe.layout: f"{number}.{place}" for place, probe in enumerate(on_step, 1)}
    probes, tiny = (
        [replace(probe, name=names[probe.layout], decisions=_decisions(probe)) for probe in some]
        for some in (check.probes, tiny)
    )
    return LadderCheck(check.share, check.search, probes, tiny)


def _last_step_needed(probe: SolvedProbe) -> Step:
    """A position stands on the last step whose idea it needs, so that it cannot fail for a later one."""
    if probe.family.judges_ghosts:
        return Step.GHOSTS_SEARCH
    if probe.k > 2:
        return Step.MANY_ROUNDS
    if probe.family == Family.GAMBLE:
        return Step.WORST_CASE
    if probe.search == Search.EXPECTIMAX and (probe.family == Family.SURE_THING or _has_no_safe_move(probe)):
        return Step.ODDS
    layers = _reached(start(probe.layout), probe.k * len(probe.layout.actors) - 1)
    if any(not state.winner and STAY in state.moves() for layer in layers for state in layer):
        return Step.STUCK_GHOST
    if probe.layout.ghosts[1:]:
        return Step.SECOND_GHOST
    if probe.k == 2:
        return Step.SECOND_ROUND
    return Step.WIN_IN_ONE if probe.family == Family.QUICK_WIN else Step.LOSS_IN_ONE


def _has_no_safe_move(probe: SolvedProbe) -> bool:
    oracle, state = Oracle(), start(probe.layout)
    return all(oracle.odds_of(state, move, probe.k).survive < 1 for move in state.moves())


def _tiny_probes(search: Search, variant: Variant) -> Iterator[SolvedProbe]:
    """Each board both ways round, so that no tie-break is right by luck twice."""
    for searches, family, k, rows in _TINY_BOARDS:
        state = start(layout_of(rows.split("/")))
        probe = Probe(search, family, k, plain_search_size(state, k * state.turns_per_round), state.layout)
        yield from (solved(turned(probe, way), variant) for way in (0, _HALF_TURN) if search in searches)


def _decisions(probe: SolvedProbe) -> list[DecisionPoint]:
    oracle, decisions = Oracle(), []
    for moves in dict.fromkeys(wrong.moves[:-1] for wrong in probe.wrong_moves):
        state = start(probe.layout)
        for move in moves:
            state = state.after(move)
        foresee = _against_best_ghosts if probe.search == Search.MINIMAX else _against_random_ghosts
        layers = [layer.total() for layer in _reached(state, probe.k * state.turns_per_round)]
        decisions.append(DecisionPoint(moves, list(foresee(oracle, state, probe.k)), layers))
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


def _reached(state: State, turns: int) -> Iterator[Counter[State]]:
    """After each turn, the states that a search with no pruning reaches, and in how many ways."""
    reached = Counter([state])
    for _ in range(turns):
        before, reached = reached, Counter()
        for each, ways in before.items():
            for move in () if each.winner else each.moves():
                reached[each.after(move)] += ways
        yield reached
