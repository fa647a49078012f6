"""The paper's actions, the two learners, and the run in which they play."""

import re
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labs.arcade import DEATH, Ghost, Maze, load_maze, new_game, step
from labs.fuzzy import actions, game
from labs.fuzzy.baselines import RandomActions, Shy
from labs.fuzzy.private.paper import OPTIMISTIC, PaperLearner, Settings
from labs.fuzzy.runs import Coach, play_run, run_score
from labs.fuzzy.solutions import p2, p4


def board(*rows, heading="W"):
    """A game in progress. W to Z are ghosts, and w to z edible ones."""
    wall = "%" * len(rows[0])
    rows = [wall, *rows, wall]
    maze = Maze(re.sub("[W-Zw-z]", " ", "\n".join(rows)))
    state = new_game([maze], game.RULES)
    marks = [(rows[row][column], cell) for (row, column), cell in maze.cell_at.items()]
    ghosts = sorted((mark.upper(), cell, mark.islower()) for mark, cell in marks if mark in "WXYZwxyz")
    state.ghosts = [Ghost(cell, edible=20 * edible) for _, cell, edible in ghosts]
    state.tick, state.heading = 100, heading
    return state


def moves_for(state, action, move_for=actions.move_for):
    return {move_for(state, action, Random(seed)) for seed in range(20)}


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(0, 299), st.integers(0, 60), st.integers(0, 999))
def test_steps_to_is_the_least_distance_for_few_targets_or_many(cell, count, seed):
    maze = load_maze("1")
    targets = set(Random(seed).sample(maze.cells, count))
    assert game.steps_to(maze, cell, targets) == min((maze.distance[cell][t] for t in targets), default=None)


def test_an_action_needs_its_target():
    assert actions.available(board("%o.P W G%")) == ["pill", "power", "avoid"]
    assert actions.available(board("%o P w G%")) == ["power", "chase"]


def test_each_action_heads_for_its_own_target():
    state = board("%.  P  o%", "%%%% %%%%", "%G w %%%%")
    state.tick = 0
    assert [moves_for(state, action) for action in ("pill", "power", "chase")] == [{"W"}, {"E"}, {"S"}]


def test_she_steps_back_only_with_a_ghost_within_two():
    assert moves_for(board("%GW  P.%"), "pill") == {"W"}
    assert moves_for(board("%G W P.%"), "pill") == {"E"}


def test_avoid_weighs_all_near_ghosts_and_ignores_far_ones():
    assert moves_for(board("%GW P XY.%"), "avoid") == {"W"}
    far = board("%GW     o   P  .%")
    far.tick = 0
    assert moves_for(far, "avoid") == {"W"}


@pytest.mark.parametrize(("row", "choices"), [("%G.P....W%", 2), ("%G.P.W...%", 10)])
def test_an_action_lasts_five_ticks_unless_a_ghost_is_close(row, choices):
    persistence, asked = actions.Persistence(Random(0)), []
    for _ in range(10):
        persistence.move(board(row), lambda options: asked.append(options) or "pill")
    assert len(asked) == choices


def test_the_baselines_choose_as_their_names_say():
    maze, options = load_maze("small"), ["pill", "power", "avoid"]
    shy, random = Shy(maze, Random(0)), RandomActions(maze, Random(0))
    assert (shy.choose(options), shy.choose(["pill", "chase"])) == ("avoid", "chase")
    assert {random.choose(options) for _ in range(30)} == set(options)


@pytest.mark.parametrize(
    ("policy", "training", "low", "high"),
    [
        (Settings(), True, 0.03, 0.11),
        (Settings(epsilon=1), True, 0.6, 0.73),
        (Settings(epsilon=1), False, 0, 0),
    ],
)
def test_the_papers_learner_explores_by_its_policy_and_only_in_training(policy, training, low, high):
    state = board("%Go.P W%")
    learner, strays = PaperLearner(state.maze, Random(0), policy), 0
    learner.q[1, "power"] = 1
    for _ in range(500):
        learner.act(state, training)
        strays += learner.persistence.action != "power"
    assert low <= strays / 500 <= high


@pytest.mark.parametrize("make", [p4.Learner, lambda maze, rng: PaperLearner(maze, rng, OPTIMISTIC)])
def test_a_death_has_no_future_and_is_not_tried_again(make):
    state = board("%Go.P W%")
    dead = state.copy()
    dead.events = (DEATH,)
    learner = make(state.maze, Random(0))
    for _ in range(2):
        learner.learn(state, learner.act(state, False), -1000, dead)
    lost = [value for value in learner.q.values() if value < 0]
    assert len(lost) == 2 and set(lost) <= {-1000, -1000 - p4.LOST_POINTS}


@pytest.mark.parametrize(("each_tick", "rewards"), [(True, [10] * 6), (False, [50])])
def test_the_papers_learner_updates_each_tick_or_once_for_an_action(each_tick, rewards):
    state = board("%G.........P%")
    learner, steps = PaperLearner(state.maze, Random(0), Settings(epsilon=0, each_tick=each_tick)), []
    learner.update = steps.append
    coach = Coach(learner)
    for _ in range(7):
        state = step(state, coach.show(state, True), p2.ghost_move, Random(0))
    assert [(action, reward) for _, action, reward, *_ in steps] == [("pill", each) for each in rewards]


def test_the_reference_knows_a_trap_that_the_papers_avoid_walks_into():
    # East is farther from W, and has the power pill, but X closes that corridor.
    state = board(
        "%%%%%%%%%%%%%%%%%%",
        "%GW  P    o    X %",
        "%%%%% %%%%%%%%%%%%",
        "%%%%%            %",
        heading="E",
    )
    assert moves_for(state, "avoid") == {"E"}
    assert moves_for(state, "avoid", p4.move_for) == {"S"}


def test_the_reference_will_not_step_beside_a_ghost_for_a_pill():
    assert moves_for(board("%G  P.W%"), "pill", p4.move_for) == {"W"}


def test_the_reference_has_other_states_for_an_edible_nearest_ghost():
    assert p4.fuzzy_state(board("%Go.P W x%")) == {1: 1}
    assert p4.fuzzy_state(board("%Go.P w X%")) == {28: 1}


class Diary(RandomActions):
    def __init__(self, maze, rng):
        super().__init__(maze, rng)
        self.lessons = []

    def learn(self, obs, move, reward, next_obs):
        assert next_obs.tick == obs.tick + 1
        self.lessons.append((move, reward))


def test_a_learner_is_told_of_every_training_move_and_of_no_test_move():
    learner = Diary(None, Random(0))
    *training, test = games = list(play_run(Coach(learner).show, p2.ghost_move, Random(0), 2, 1))
    moves, rewards = zip(*learner.lessons, strict=True)
    assert "".join(moves) == "".join(each.moves for each in training)
    assert sum(rewards) == sum(each.score - 3000 for each in training)
    assert run_score(games) == test.score
