"""Which rules a game puts to the test, and which rule a wrong transcript breaks."""

from collections.abc import Iterable
from enum import Enum

from grader.pacman.game.rules import Turn
from grader.student.pacman.difference import Difference
from grader.student.pacman.variant import STAY


class Rule(Enum):
    """The value is how feedback states the rule, once a variant has filled it in."""

    OPENING = "A transcript opens with `{v.seed_word}: N`, a line `0`, and the board."
    ORDER = "Turns are numbered from 1 and go {actors}: `n: A {v.move_word} D`."
    CHOICE = (
        "Seed once. Then call random.choice on the sorted legal moves at every turn, even if there is only "
        "one. Do not call it for a stuck ghost."
    )
    FORCED_MOVE = "Call random.choice even if there is only one legal move."
    STUCK_GHOST = (
        "A ghost with no legal move stays where it is. That is a turn, and it uses no random number."
    )
    BLOCKED_GHOST = "A ghost cannot enter another ghost's cell."
    GHOST_ON_FOOD = "A ghost hides the food it stands on. The food still counts, and shows when it leaves."
    BOARD = "The board is drawn after every turn, with everyone where they now stand."
    MOVING = "Each move by Pac-Man scores {v.moving_score}. A ghost's move scores nothing."
    EATING = "Food scores {v.food_score:+} and is then gone."
    WINNING = (
        "The last food scores {v.food_score:+} and {v.win_score:+}, "
        "and the game ends at once with `{v.result_word}: Pacman`."
    )
    WALKS_INTO_GHOST = (
        "Pac-Man stepping on a ghost scores {v.moving_score} and {v.eaten_score}. "
        "The ghost is drawn, and wins."
    )
    CAUGHT = "A ghost stepping on Pac-Man scores {v.eaten_score}. The ghost is drawn, and wins."
    ENDING = "The transcript ends with the {v.result_word} line, with no final newline."
    # The original assignment leaves this open, so no exact case may depend on it.
    GHOST_GUARDS_FOOD = "Pac-Man stepping on a ghost that stands on food is caught, and does not eat."


# A game can avoid these, so hidden cases use them only if a public case does.
AVOIDABLE_RULES = frozenset({Rule.FORCED_MOVE, Rule.STUCK_GHOST, Rule.BLOCKED_GHOST, Rule.GHOST_ON_FOOD})
ENDINGS = frozenset({Rule.WINNING, Rule.WALKS_INTO_GHOST, Rule.CAUGHT})


def rules_in_game(turns: Iterable[Turn]) -> set[Rule]:
    return {rule for turn in turns for rule in rules_in_turn(turn)}


def rules_in_turn(turn: Turn) -> set[Rule]:
    before, move, after = turn
    moves = before.moves()
    ghost = before.ghosts[before.mover - 1] if before.mover else None
    applies = {
        # On the last turn a skipped draw would not show.
        Rule.FORCED_MOVE: len(moves) == 1 and move != STAY and not after.winner,
        Rule.STUCK_GHOST: move == STAY,
        Rule.BLOCKED_GHOST: ghost is not None and move != STAY and moves != list(before.layout.exits[ghost]),
        Rule.GHOST_ON_FOOD: ghost in before.food and move != STAY,
        Rule.EATING: len(after.food) < len(before.food),
        Rule.WINNING: after.winner == "Pacman",
        Rule.WALKS_INTO_GHOST: after.winner == "Ghost" and ghost is None,
        Rule.CAUGHT: after.winner == "Ghost" and ghost is not None,
        Rule.GHOST_GUARDS_FOOD: after.winner == "Ghost" and after.pacman in after.food,
    }
    return {rule for rule, holds in applies.items() if holds}


def hides_all_food(turn: Turn) -> bool:
    """No dot is on show, yet the game goes on: code that counts dots declares a win here."""
    return not turn.after.winner and turn.after.food <= set(turn.after.ghosts)


def broken_rule(turns: list[Turn], difference: Difference) -> Rule:
    """The rule that governs the first wrong line."""
    if difference.part == "ending":
        return Rule.ENDING
    if difference.turn == 0:
        return Rule.OPENING
    turn = turns[difference.turn - 1]
    in_play = rules_in_turn(turn)
    if hides_all_food(turn) or turn.before.food <= set(turn.before.ghosts):
        return Rule.GHOST_ON_FOOD
    if not turn.after.food.isdisjoint(turn.after.ghosts):
        in_play.add(Rule.GHOST_ON_FOOD)
    if difference.part == "move":
        same_actor = (
            "".join(difference.actual[:1]).rpartition(" ")[0] == difference.expected[0].rpartition(" ")[0]
        )
        suspects = [Rule.STUCK_GHOST, Rule.BLOCKED_GHOST] if same_actor else [Rule.STUCK_GHOST]
        otherwise = Rule.CHOICE if same_actor else Rule.ORDER
    elif difference.part == "board":
        suspects = [Rule.WALKS_INTO_GHOST, Rule.CAUGHT, Rule.GHOST_ON_FOOD, Rule.EATING]
        otherwise = Rule.BOARD
    else:
        suspects = [Rule.WINNING, Rule.WALKS_INTO_GHOST, Rule.CAUGHT, Rule.EATING]
        otherwise = Rule.MOVING
    return next((rule for rule in suspects if rule in in_play), otherwise)
