"""The usual mistakes, as edits of the model answer. A student whose values match one is told its message."""

from grader.lab import Edit, Mistake


def _mistake(code: str, message: str, file: str, old: str, new: str) -> Mistake:
    return Mistake(code, message, [Edit(file, old, new)])


UNSAFE_RANDOM = _mistake(
    "unsafe-random",
    "The random player picks among all legal moves. It should pick among game.choices, which are safe.",
    "p1.py",
    "return rng.choice(game.choices(state, me))",
    "return rng.choice(game.legal_moves(state, me))",
)
B_FIRST = _mistake(
    "b-first",
    "B chooses before A. They share one rng, so the order matters: A chooses first.",
    "p1.py",
    "a = random_move(state, 0, rng)\n        b = scripted_move(state, 1, rng)",
    "b = scripted_move(state, 1, rng)\n        a = random_move(state, 0, rng)",
)
NEEDLESS_DRAW = _mistake(
    "needless-draw",
    "The scripted player uses rng even when it goes forward. It should use it only when blocked.",
    "p1.py",
    "return forward if forward in game.safe_moves(state, me) else random_move(state, me, rng)",
    "turn = random_move(state, me, rng)\n"
    "    return forward if forward in game.safe_moves(state, me) else turn",
)

WRONG_PLAYER = _mistake(
    "wrong-player",
    "You add player 0's value to every pick. Add values[player], for the player who made the pick.",
    "p2.py",
    "total + values[player]",
    "total + values[0]",
)
ROOT_PLAYER = _mistake(
    "root-player",
    "You add the wrong player's value: every pick gets the value of the player at the root. "
    "So the opponent helps you. Add values[player], for the player who made the pick.",
    "p2.py",
    "node.record(picks, values)",
    "node.record(picks, [values[min(path[0][1])]] * 2)",
)
OTHER_PLAYER = _mistake(
    "other-player",
    "You add the opponent's value to each pick. Add values[player], for the player who made the pick.",
    "p2.py",
    "total + values[player]",
    "total + values[len(values) - 1 - player]",
)
TOTAL_FOR_MEAN = _mistake(
    "total-for-mean",
    "You compare actions by their total. Use the mean, total / visits.",
    "p2.py",
    "round(total / visits + c * math",
    "round(total + c * math",
)
UNTRIED_IN_ORDER = _mistake(
    "untried-in-order",
    "You take untried actions in order. Use rng.choice(untried).",
    "p2.py",
    "return rng.choice(untried)",
    "return untried[0]",
)
LONE_UNTRIED = _mistake(
    "lone-untried",
    "You take the last untried action without rng. Call rng.choice(untried) even when only one is left.",
    "p2.py",
    "return rng.choice(untried)",
    "return rng.choice(untried) if untried[1:] else untried[0]",
)
FIRST_VISIT = _mistake(
    "first-visit",
    "Your N counts the iteration that made the node. Count only those that picked actions there.",
    "p2.py",
    "node.children[joint] = Node()",
    "node.children[joint] = Node()\n            node.children[joint].visits = 1",
)
NO_DEPTH_LIMIT = _mistake(
    "no-depth-limit",
    "You go down the tree past max_depth. Stop after max_depth steps.",
    "p2.py",
    "len(path) < max_depth and ",
    "",
)
NO_STOP = _mistake(
    "no-stop",
    "You go on down the tree after you add a new child. Stop there, and call the playout.",
    "p2.py",
    "            break\n",
    "",
)
ONE_SAMPLE = _mistake(
    "one-sample",
    "You sample the model only once. Start every iteration with a new model.sample(rng).",
    "p2.py",
    "node, state = root, model.sample(rng)",
    "root.state = getattr(root, 'state', None) or model.sample(rng)\n    node, state = root, root.state",
)

WRONG_SEAT = _mistake(
    "wrong-seat",
    "You always give your move to snake A. game.step takes player 0's move first, whoever `me` is.",
    "p3.py",
    "(mine, theirs) if me == 0 else (theirs, mine)",
    "(mine, theirs)",
)
MY_VALUE_FIRST = _mistake(
    "my-value-first",
    "Your playout returns (your value, the opponent's value). It must return "
    "(player 0's, player 1's), whoever `me` is.",
    "p3.py",
    "1 - self.me)))\n        return game.random_playout(state, rng)",
    "1 - self.me)))\n        return game.random_playout(state, rng)[:: -1 if self.me else 1]",
)
NO_WALL = _mistake(
    "no-wall",
    "You let the opponent enter the cell that you just picked. In `alternating` that cell is a wall.",
    "p3.py",
    '"alternating": Alternating,',
    '"alternating": AlternatingDraw,',
)
WALL_KEPT = _mistake(
    "wall-kept",
    "You keep the opponent out of the cell that you just picked. In `alternating_draw` it may enter.",
    "p3.py",
    '"alternating_draw": AlternatingDraw',
    '"alternating_draw": Alternating',
)
WALL_DRAWS = _mistake(
    "wall-draws",
    "If the opponent must enter the cell that you just picked, your code gives a draw. "
    "In `alternating` it has hit a wall, so you win.",
    "p3.py",
    "if seized else after",
    "if False else after",
)
HALF_TURN_DROPPED = _mistake(
    "half-turn-dropped",
    "A playout in the middle of a turn forgets the move that you picked. Finish the turn first.",
    "p3.py",
    "        if mine:\n            state = self.play_turn",
    "        if False:\n            state = self.play_turn",
)

SEARCH = (TOTAL_FOR_MEAN, UNTRIED_IN_ORDER, LONE_UNTRIED, NO_DEPTH_LIMIT, NO_STOP)
IN_TURNS = (WRONG_SEAT, MY_VALUE_FIRST, HALF_TURN_DROPPED)
