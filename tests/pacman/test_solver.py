from statistics import fmean

import pytest
from hypothesis import example, given, reject, settings
from hypothesis import strategies as st

from benchmarks.solver import EXPECTED
from grader.pacman.game.rules import State, start
from grader.pacman.solver import MAX_STATES, Solution, TooLarge, count_states, solve
from grader.pacman.solver.iteration import TOLERANCE, possible_wins
from grader.pacman.solver.space import StateSpace
from grader.student.pacman.layout import Layout, LayoutError, layout_of, read_layout
from tests.helpers import SHARED

COURSE_CASES = SHARED / "course-cases"
QUICK_CASES = ["p2/1", "p2/2", "p2/3", "p4/2", "p4/3", "p4/5"]

Graph = dict[State, list[State]]


def board(rows: str) -> Layout:
    return layout_of(row.strip() for row in rows.splitlines())


def printed(solution: Solution) -> str:
    return f"{100 * solution.win_probability:.2f}, {'yes' if solution.can_force_win else 'no'}"


def test_last_food_wins_before_the_ghost_moves() -> None:
    layout = board("""
        %%%%%
        %P.W%
        %%%%%""")
    assert solve(layout) == Solution(1.0, True, 9)


def test_pacman_cannot_wait_or_pass_a_ghost() -> None:
    layout = board("""
        %%%%%
        %PW.%
        %%%%%""")
    assert printed(solve(layout)) == "0.00, no"


def test_random_ghost_moves_are_equally_likely() -> None:
    # Pac-Man wins only if W steps E twice running.
    layout = board("""
        %%%%%%%
        %P.W. %
        %%%%%%%""")
    assert printed(solve(layout)) == "25.00, no"


def test_ghost_standing_on_the_last_food_guards_it() -> None:
    # Whenever Pac-Man is next to the food and about to move, W is standing on it.
    layout = board("""
        %%%%%%
        %P .W%
        %%%%%%""")
    assert printed(solve(layout)) == "0.00, no"


def test_stuck_ghost_stays_put_and_the_game_goes_on() -> None:
    layout = board("""
        %%%%%%%%
        %P . XW%
        %%%%%%%%""")
    assert printed(solve(layout)) == "100.00, yes"


def test_ghosts_block_each_other() -> None:
    # X leaves W no move but towards Pac-Man. Without X, W would step away from the food half the time.
    layout = board("""
        %%%%%%%
        %P .WX%
        %%%%%%%""")
    assert printed(solve(layout)) == "0.00, no"


def test_walled_off_ghost_adds_no_states_and_changes_nothing() -> None:
    layout = board("""
        %%%%%%%
        %P.X. %
        %%%%%%%
        %W %
        %%%%""")
    assert solve(layout) == Solution(0.25, False, 5 * 5 * 3)


def test_pacman_alone_with_the_food_wins() -> None:
    layout = board("""
        %%%%%%%%
        %.P .%W%
        %%%%%%%%""")
    assert printed(solve(layout)) == "100.00, yes"


def test_unreachable_food_means_no_win() -> None:
    layout = board("""
        %%%%%%%%
        %P. W%.%
        %%%%%%%%""")
    assert printed(solve(layout)) == "0.00, no"


def test_escaping_for_ever_is_not_a_forced_win() -> None:
    # Pac-Man is safe on the ring and a random ghost leaves the food in the end. A perfect one need not.
    layout = board("""
        %%%%%%%%
        %P  %%%%
        % %  W.%
        %   %%%%
        %%%%%%%%""")
    assert printed(solve(layout)) == "100.00, no"


def test_safe_dawdling_neither_counts_as_a_win_nor_stalls_the_solver() -> None:
    # The ring is safe for ever, but the first food cannot be fetched without risk of being shut in.
    layout = board("""
        %%%%%%%%%
        %%%P  %%%
        %%% % %%%
        %%%W  %%%
        %%%% %%%%
        %.     .%
        %%%%%%%%%""")
    space = StateSpace(layout)
    upper = possible_wins(space)
    for _ in range(500):
        upper = space.sweep(upper)
    expected = naive_win_probability(game_graph(layout))
    assert upper[space.start] == 1
    assert expected < 0.99
    assert solve(layout).win_probability == pytest.approx(expected, abs=TOLERANCE)


def test_distant_food_is_not_mistaken_for_convergence() -> None:
    # The start's value stays 0 for a dozen sweeps, then creeps up.
    layout = board("""
        %%%%%%%%%%%%%%%%%%%%
        %P   W        .    %
        %%%%%%%%%%%%%%%%%%%%""")
    expected = naive_win_probability(game_graph(layout))
    assert expected > 0.01
    assert solve(layout).win_probability == pytest.approx(expected, abs=TOLERANCE)


def test_progress_rises_from_0_to_1() -> None:
    layout = board("""
        %%%%%
        %P  %
        % W %
        %.X.%
        %%%%%""")
    fractions: list[float] = []
    solve(layout, fractions.append)
    assert fractions == sorted(fractions)
    assert (fractions[0], fractions[-1]) == (0, 1)
    assert len(set(fractions)) > 5


@pytest.mark.parametrize(("food", "count"), [(20, "507,510,300"), (10_000, r"about 2\.0e\+3018")])
def test_large_layout_is_refused_with_its_state_count(food: int, count: str) -> None:
    layout = layout_of(["%" * (food + 4), f"%PW{'.' * food}%", "%" * (food + 4)])
    assert count_states(layout) == (food + 2) ** 2 * (2**food - 1)
    with pytest.raises(TooLarge, match=f"{count} states.*{MAX_STATES:,}"):
        solve(layout)


@pytest.mark.skipif(not COURSE_CASES.is_dir(), reason="the course's layouts are not in ../shared")
@pytest.mark.parametrize("case", QUICK_CASES)
def test_course_layout(case: str) -> None:
    assert printed(solve(read_layout(str(COURSE_CASES / f"{case}.prob")))) == EXPECTED[case]


@st.composite
def small_layouts(draw: st.DrawFn) -> Layout:
    height, width = draw(st.sampled_from([(1, 8), (2, 4), (3, 3)]))
    ghosts = "WXYZ"[: draw(st.integers(1, 4))]
    marks = "P" + ghosts + "." * draw(st.integers(1, 2))
    # Crowded boards get more walls: ghosts get stuck, and the naive solver stays quick.
    marks += "%" * draw(st.integers(len(ghosts) - 1, 3))
    cells = "".join(draw(st.permutations(marks.ljust(height * width)[: height * width])))
    rows = [f"%{cells[row * width : (row + 1) * width]}%" for row in range(height)]
    try:
        return layout_of(["%" * (width + 2), *rows, "%" * (width + 2)])
    except LayoutError:
        reject()


@pytest.mark.slow
@settings(derandomize=True, max_examples=400, deadline=None)
@given(small_layouts())
@example(
    layout_of(["%%%%%%", "%P .W%", "%%ZYX%", "%%%%%%"])
)  # drawn crowds are nearly all lost or won outright
def test_agrees_with_a_naive_solver(layout: Layout) -> None:
    graph, solution = game_graph(layout), solve(layout)
    assert solution.win_probability == pytest.approx(naive_win_probability(graph), abs=TOLERANCE)
    assert solution.can_force_win == naive_can_force_win(graph)


def game_graph(layout: Layout) -> Graph:
    """Each state that a game can reach, turn by turn, with its successors. The start comes first."""
    graph: Graph = {}
    frontier = [start(layout)]
    while frontier:
        state = frontier.pop()
        if state not in graph:
            graph[state] = [] if state.winner else [state.after(move) for move in state.moves()]
            frontier += graph[state]
    return graph


def naive_win_probability(graph: Graph) -> float:
    number = {state: index for index, state in enumerate(graph)}
    values = [float(state.winner == "Pacman") for state in graph]
    turns = [
        (number[state], fmean if state.mover else max, [number[after] for after in successors])
        for state, successors in reversed(graph.items())
        if successors
    ]
    while True:
        before = sum(values)
        for index, combine, successors in turns:
            values[index] = combine([values[after] for after in successors])
        if sum(values) - before < 1e-11:
            return values[0]


def naive_can_force_win(graph: Graph) -> bool:
    won = {state for state in graph if state.winner == "Pacman"}
    while fresh := {
        state
        for state in graph.keys() - won
        if not state.winner and (all if state.mover else any)(after in won for after in graph[state])
    }:
        won |= fresh
    return next(iter(graph)) in won
