"""The usual mistakes, as edits of the model answer, and what a student who makes one is told."""

from grader.lab import Edit, Mistake


def _mistake(file: str, code: str, message: str, old: str, new: str) -> Mistake:
    return Mistake(code, message, [Edit(file, old, new)])


MEMBERSHIPS = [
    _mistake(
        "p1.py",
        "missing-is-low",
        "Your code counts None as low. For None, high must be 1 and the others 0.",
        "    if x is None or x >= c:",
        "    x = x or 0\n    if x >= c:",
    ),
    _mistake(
        "p1.py",
        "slopes-swapped",
        "You swap the two slopes between a and b. Low must be 1 at a, and 0 at b.",
        "(b - x) / (b - a), (x - a) / (b - a)",
        "(x - a) / (b - a), (b - x) / (b - a)",
    ),
]
ACTIVE_STATES = [
    _mistake(
        "p1.py",
        "not-normalised",
        "Your mu values do not add up to 1. Divide each one by their sum.",
        "mean / total",
        "mean",
    ),
    _mistake(
        "p1.py",
        "product-for-mean",
        "You multiply the three memberships. Take their mean.",
        "(in_ghost + in_pill + in_power) / 3",
        "in_ghost * in_pill * in_power",
    ),
    _mistake(
        "p1.py",
        "numbered-from-0",
        "You number the states from 0. Start at 1.",
        "1 + 9 * ghost",
        "9 * ghost",
    ),
    _mistake(
        "p1.py",
        "inactive-states",
        "You keep states with a membership of 0. A state is active only if all three are above 0.",
        "if degree > 0",
        "if degree >= 0",
    ),
]
BEHAVIOURS = [
    _mistake(
        "p2.py",
        "last-rule-wins-ties",
        "If two rules are equally strong, you take the last. Take the first.",
        "strength > strongest + 1e-12",
        "strength > 0 and strength > strongest - 1e-12",
    ),
    _mistake(
        "p2.py",
        "edible-ghost-follows-rules",
        "You use the table of rules for an edible ghost. An edible ghost is always shy.",
        "if inputs.edible:",
        "if False:",
    ),
    _mistake(
        "p2.py",
        "product-for-and",
        "You multiply the memberships in a rule. Take the smallest one.",
        "    rules = [",
        "    from math import prod\n\n    min = lambda *degrees: prod(degrees)\n    rules = [",
    ),
]
MOVES = [
    _mistake(
        "p2.py",
        "hunter-always-draws",
        "Your hunting ghost always calls rng.random(). Call it only if an earlier ghost is within 1 step.",
        "queueing and rng.random() < QUEUE_BREAK_CHANCE",
        "rng.random() < QUEUE_BREAK_CHANCE and queueing",
    ),
    _mistake(
        "p2.py",
        "queues-behind-the-lair",
        "Your hunting ghost counts a ghost in the lair as near. Skip ghosts that are in the lair.",
        " and not earlier.lair",
        "",
    ),
    _mistake(
        "p2.py",
        "shy-of-pacman",
        "Your shy ghost always runs from Pac-Man. If it is not edible, it must run from the nearest ghost.",
        "[state.pacman] if ghost.edible else senses.mates(state, i)",
        "[state.pacman]",
    ),
    _mistake(
        "p2.py",
        "shy-of-last-mate",
        "If two ghosts are equally near, your shy ghost runs from the last. It must run from the first.",
        "min(threats, ",
        "min(reversed(threats), ",
    ),
    _mistake(
        "p2.py",
        "defender-ignores-centre",
        "On the centre of its area, your defending ghost takes the first move. It must move at random.",
        "if cell == fullest.centre:",
        "if False:",
    ),
    _mistake(
        "p2.py",
        "defender-counts-power-pills",
        "Your defending ghost also counts power pills. Count only state.pills.",
        "area.cells & state.pills",
        "area.cells & (state.pills | state.power_pills)",
    ),
    _mistake(
        "p2.py",
        "shy-skips-draw",
        "Your shy ghost skips rng.choice if it has one best move. Call it even on a list of one.",
        "    return rng.choice([move for move, gap in gaps.items() if gap == widest])",
        "    tied = [move for move, gap in gaps.items() if gap == widest]\n"
        "    return rng.choice(tied) if tied[1:] else tied[0]",
    ),
]
Q_VALUES = [
    _mistake(
        "p3.py",
        "no-division-by-n",
        "You do not divide the sum. Divide it by the number of active states.",
        " / len(active)",
        "",
    ),
]
UPDATES = [
    _mistake(
        "p3.py",
        "target-moves",
        "You work out the target again after some entries change. Work it out once, first.",
        "(target - q[state, a])",
        "(r + GAMMA * max((q_value(q, next_active, b) for b in next_actions), default=0) - q[state, a])",
    ),
    _mistake(
        "p3.py",
        "alpha-not-capped",
        "Your alpha goes above 1 when a count is below 1. It must be at most 1.",
        "min(1, 1 / counts[state, a])",
        "1 / counts[state, a]",
    ),
    _mistake(
        "p3.py",
        "counts-visits",
        "You add 1 to a count in each step. Add that state's mu.",
        "counts[state, a] += mu",
        "counts[state, a] += 1",
    ),
    _mistake(
        "p3.py",
        "future-of-any-action",
        "You take the best of all four actions. Use only next_actions, which is empty after a death.",
        "for action in next_actions",
        'for action in ("pill", "power", "chase", "avoid")',
    ),
    _mistake(
        "p3.py",
        "future-never-negative",
        "Your best future value starts from 0, so it is never negative. Allow negative values.",
        "GAMMA * future",
        "GAMMA * max(0, future)",
    ),
]
