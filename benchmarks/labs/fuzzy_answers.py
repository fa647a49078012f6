"""Submissions to the fuzzy lab other than the model answer: one honest, the rest wrong."""

from grader.lab.trying import Edit

_P1 = """
def memberships(x, peaks):
    a, b, c = peaks
    x = c if x is None else x
    low = min(1.0, max(0.0, (b - x) / (b - a)))
    high = min(1.0, max(0.0, (x - b) / (c - b)))
    return [low, 1.0 - low - high, high]


def active_states(distances, peaks):
    ghost, pill, power = [memberships(distance, peaks) for distance in distances]
    sums = {}
    for state in range(27, 0, -1):
        three = [ghost[(state - 1) // 9], pill[(state - 1) // 3 % 3], power[(state - 1) % 3]]
        if min(three) > 0:
            sums[state] = sum(three)
    return {state: value / sum(sums.values()) for state, value in sums.items()}
"""

_P2 = """
from p1 import memberships
from labs.fuzzy.senses import areas, ghost_inputs

PEAKS = [(10, 20, 30), (2, 6, 12), (0, 20, 60), (0, 2, 6)]
# pac, mate, skill, pill: a class from 0 to 2, ! for not, - for any
RULES = ["0 - 2 - hunt", "0 - 1 1 hunt", "0 - 1 2 hunt", "1 - 2 2 hunt", "1 - 1 2 hunt", "2 - 2 2 hunt",
         "!0 0 - - shy", "!0 2 - !2 defend", "!0 1 - !2 random", "- - 0 - random"]


def ghost_behaviour(inputs):
    classes = [memberships(x, peaks) for x, peaks in zip(inputs, PEAKS)]

    def strength(rule):
        terms = [(word, degrees) for word, degrees in zip(rule.split(), classes) if word != "-"]
        return round(min(1 - d[int(w[1])] if w[0] == "!" else d[int(w)] for w, d in terms), 12)

    rule = max(RULES, key=strength)
    return "shy" if inputs.edible else rule.split()[-1] if strength(rule) else "random"


def ghost_move(state, i, rng):
    maze, me, moves = state.maze, state.ghosts[i], list(state.ghost_moves(i))
    behaviour = ghost_behaviour(ghost_inputs(state, i))
    others = [(maze.distance[me.cell][ghost.cell], j) for j, ghost in enumerate(state.ghosts)
              if j != i and ghost.lair == 0]

    def steps(target):
        return [maze.distance[maze.neighbours[me.cell][move]][target] for move in moves]

    if behaviour == "shy":
        gaps = steps(state.pacman if me.edible else state.ghosts[min(others)[1]].cell)
        return rng.choice([move for move, gap in zip(moves, gaps) if gap == max(gaps)])
    target = None
    if behaviour == "hunt" and not (any(d <= 1 and j < i for d, j in others) and rng.random() < 0.25):
        target = state.pacman
    if behaviour == "defend":
        centre = sorted(areas(maze), key=lambda area: -sum(c in state.pills for c in area.cells))[0].centre
        target = None if centre == me.cell else centre
    return rng.choice(moves) if target is None else moves[steps(target).index(min(steps(target)))]
"""

_P3 = """
def q_value(q, active, a):
    return sum(active[state] / len(active) * q[(state, a)] for state in sorted(active, reverse=True))


def update(q, counts, active, a, r, next_active, next_actions):
    if next_actions:
        r += 0.9 * max([q_value(q, next_active, action) for action in next_actions])
    for state in active:
        counts[(state, a)] += active[state]
        alpha = 1 / max(1, counts[(state, a)])
        q[(state, a)] = (1 - alpha) * q[(state, a)] + alpha * r
"""

_P4 = """
import p1, p3
from labs.fuzzy import actions, game


def active(obs):
    return p1.active_states(game.distances(obs), (5, 12, 25))


class Learner:
    def __init__(self, maze, rng):
        self.rng, self.persistence = rng, actions.Persistence(rng)
        self.q, self.counts = actions.filled_table(0), actions.filled_table(0)

    def act(self, obs, training):
        def choose(options):
            if training and self.rng.random() < 0.1:
                return self.rng.choice(options)
            return max(options, key=lambda action: p3.q_value(self.q, active(obs), action))

        return self.persistence.move(obs, choose)

    def learn(self, obs, move, reward, next_obs):
        later = [] if game.died(next_obs) else actions.available(next_obs)
        p3.update(self.q, self.counts, active(obs), self.persistence.action, reward, active(next_obs), later)
"""

# Written from the handout, in another style, and stopping at the paper's learner.
FROM_THE_HANDOUT = {"p1.py": _P1, "p2.py": _P2, "p3.py": _P3, "p4.py": _P4}

WRONG_LEARNERS = {
    "never-learns": [Edit("p4.py", "+= mu * max(alpha, SMALLEST_ALPHA) * error", "+= 0")],
    "returns-the-action": [
        Edit("p4.py", "return move_for(obs, self.action, self.rng)", "return self.action")
    ],
}
