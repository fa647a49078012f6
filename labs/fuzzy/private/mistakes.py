"""The usual mistakes, as edits of the model answer, and what a student who makes one is told."""

from grader.lab import Edit, Mistake


def _mistake(file: str, code: str, message: str, old: str, new: str) -> Mistake:
    return Mistake(code, message, [Edit(file, old, new)])


MEMBERSHIPS = [
    _mistake(
        "p1.py",
        "missing-is-low",
        "None is counted as low. A target that does not exist is wholly high.",
        "    if x is None or x >= c:",
        "    x = x or 0\n    if x >= c:",
    ),
    _mistake(
        "p1.py",
        "slopes-swapped",
        "The two slopes between a and b are swapped. Low must be 1 at a, and 0 at b.",
        "(b - x) / (b - a), (x - a) / (b - a)",
        "(x - a) / (b - a), (b - x) / (b - a)",
    ),
]
ACTIVE_STATES = [
    _mistake(
        "p1.py",
        "not-normalised",
        "The mu are not divided by their sum, so they do not add up to 1.",
        "mean / total",
        "mean",
    ),
    _mistake(
        "p1.py",
        "product-for-mean",
        "The three memberships are multiplied. The paper takes their mean.",
        "(in_ghost + in_pill + in_power) / 3",
        "in_ghost * in_pill * in_power",
    ),
    _mistake(
        "p1.py",
        "numbered-from-0",
        "The states are numbered from 0. The first is 1.",
        "1 + 9 * ghost",
        "9 * ghost",
    ),
    _mistake(
        "p1.py",
        "inactive-states",
        "States with a membership of 0 are included. A state is active only if all three are positive.",
        "if degree > 0",
        "if degree >= 0",
    ),
]
BEHAVIOURS = [
    _mistake(
        "p2.py",
        "last-rule-wins-ties",
        "A tie goes to the last of the strongest rules. It must go to the first.",
        "strength > strongest + 1e-12",
        "strength > 0 and strength > strongest - 1e-12",
    ),
    _mistake(
        "p2.py",
        "edible-ghost-follows-rules",
        "An edible ghost goes by the rules. It must always be shy.",
        "if inputs.edible:",
        "if False:",
    ),
    _mistake(
        "p2.py",
        "product-for-and",
        "AND is taken as a product. It is the smallest of the memberships.",
        "    rules = [",
        "    from math import prod\n\n    min = lambda *degrees: prod(degrees)\n    rules = [",
    ),
]
MOVES = [
    _mistake(
        "p2.py",
        "hunter-always-draws",
        "A hunter calls rng.random() every time. It must do so only when an earlier ghost is within 1 step.",
        "queueing and rng.random() < QUEUE_BREAK_CHANCE",
        "rng.random() < QUEUE_BREAK_CHANCE and queueing",
    ),
    _mistake(
        "p2.py",
        "queues-behind-the-lair",
        "A hunter near the door counts a ghost in the lair as being near. Such a ghost is off the board.",
        " and not earlier.lair",
        "",
    ),
    _mistake(
        "p2.py",
        "shy-of-pacman",
        "A shy ghost always runs from Pac-Man. Unless it is edible, it runs from the nearest other ghost.",
        "[state.pacman] if ghost.edible else senses.mates(state, i)",
        "[state.pacman]",
    ),
    _mistake(
        "p2.py",
        "shy-of-last-mate",
        "Of two ghosts that are equally near, a shy ghost runs from the last. It must be the first.",
        "min(threats, ",
        "min(reversed(threats), ",
    ),
    _mistake(
        "p2.py",
        "defender-ignores-centre",
        "A defender on the centre of its area takes the first move. It must move at random.",
        "if cell == fullest.centre:",
        "if False:",
    ),
    _mistake(
        "p2.py",
        "defender-counts-power-pills",
        "A defender counts power pills too. Only state.pills count.",
        "area.cells & state.pills",
        "area.cells & (state.pills | state.power_pills)",
    ),
    _mistake(
        "p2.py",
        "shy-skips-draw",
        "A shy ghost with one best move does not draw. Call rng.choice even on a list of one.",
        "    return rng.choice([move for move, gap in gaps.items() if gap == widest])",
        "    tied = [move for move, gap in gaps.items() if gap == widest]\n"
        "    return rng.choice(tied) if tied[1:] else tied[0]",
    ),
]
Q_VALUES = [
    _mistake(
        "p3.py",
        "no-division-by-n",
        "The sum is not divided by n, the number of active states. The paper does divide.",
        " / len(active)",
        "",
    ),
]
UPDATES = [
    _mistake(
        "p3.py",
        "target-moves",
        "The target is worked out again after some entries have changed. Work it out once, first.",
        "(target - q[state, a])",
        "(r + GAMMA * max((q_value(q, next_active, b) for b in next_actions), default=0) - q[state, a])",
    ),
    _mistake(
        "p3.py",
        "alpha-not-capped",
        "alpha goes above 1 while a count is below 1. Cap it at 1.",
        "min(1, 1 / counts[state, a])",
        "1 / counts[state, a]",
    ),
    _mistake(
        "p3.py",
        "counts-visits",
        "Each step adds 1 to a count. It must add that state's mu.",
        "counts[state, a] += mu",
        "counts[state, a] += 1",
    ),
    _mistake(
        "p3.py",
        "future-of-any-action",
        "The future is the best of all four actions. Only those in next_actions count: none after a death.",
        "for action in next_actions",
        'for action in ("pill", "power", "chase", "avoid")',
    ),
    _mistake(
        "p3.py",
        "future-never-negative",
        "The best future value starts from 0, so it is never negative. It may be.",
        "GAMMA * future",
        "GAMMA * max(0, future)",
    ),
]
