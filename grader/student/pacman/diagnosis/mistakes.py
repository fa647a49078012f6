"""The mistakes that can be named. No text quotes a case, so each can be said of a hidden one."""

from __future__ import annotations

from enum import Enum

from grader.student.core.finding import Part
from grader.student.pacman.variant import Variant

_TITLES = {
    "not-sorted": "Moves not sorted",
    "not-seeded": "Game not seeded",
    "opening": "Wrong opening lines",
    "printed": "Transcript printed, not returned",
    "plays-on": "Play goes on after the game ends",
    "stuck-line": "Wrong line for a stuck ghost",
    "win-line": "Wrong last line",
    "no-draw-when-forced": "No random.choice for a single move",
    "draw-when-stuck": "random.choice for a stuck ghost",
    "draws-until-legal": "Picks again until the move is legal",
    "eventful-move-is-free": "Some moves cost no point",
    "score-not-running": "The score is not a total",
}


class Mistake(Enum):
    """The value is the likely cause, then what to try."""

    # What is returned
    PRINTED = (
        "the transcript is printed, not returned.",
        "Collect the lines in a list, and end with: return '\\n'.join(lines)",
    )
    RETURNS_LINES = ("a list of lines is returned, not one string.", "return '\\n'.join(lines)")
    RETURNS_PAIR = (
        "the winner is returned too.",
        "Problems 1 and 3 return the transcript alone. Only 2, 4, 5 and 6 return a pair.",
    )

    # Random numbers
    NOT_SEEDED = (
        "the game is not seeded: the same case gives a different game each time.",
        "Call random.seed(seed, version=1) once, before the first move, with the layout's seed.",
    )
    NOT_SORTED = (
        "the legal moves are not in alphabetical order when you pick one.",
        "random.choice(sorted(moves)), where the moves are {moves}.",
    )
    SEEDED_EACH_TURN = (
        "random.seed is called again during the game.",
        "Seed once, before the loop over the turns.",
    )
    SEED_IS_TEXT = (
        "the seed is still a string. random.seed('8') and random.seed(8) give different numbers.",
        "Convert it with int() when you read the file.",
    )
    SEED_MISREAD = (
        "only one digit of the seed is read.",
        "Take everything after the colon: int(line.split(':')[1])",
    )
    NO_DRAW_WHEN_FORCED = (
        "random.choice is skipped when there is only one legal move.",
        "Call it even then. It uses up random numbers, so every later move depends on it.",
    )
    DRAW_WHEN_STUCK = (
        "random.choice is called for a ghost that has no legal move.",
        "A stuck ghost takes its turn without any call of random.",
    )
    DRAWS_UNTIL_LEGAL = (
        "a move is picked first, and picked again if it is not legal.",
        "List the legal moves first, then call random.choice once.",
    )
    OTHER_RANDOM_FUNCTION = (
        "the move is picked with random.random or random.choices, which use other random numbers.",
        "random.choice(moves), with no s at the end of choice.",
    )

    # Who moves, and where
    GHOSTS_OUT_OF_ORDER = (
        "the ghosts move in the wrong order.",
        "The order is {actors}, wherever they stand on the board. Sort the ghosts by name.",
    )
    GHOSTS_OVERLAP = (
        "a ghost is allowed to enter another ghost's cell.",
        "Leave such moves out of the ghost's legal moves, before random.choice.",
    )
    MEETING_FORBIDDEN = (
        "a move that brings Pac-Man and a ghost together is treated as illegal.",
        "Only walls block Pac-Man, and only walls and other ghosts block a ghost.",
    )
    FOOD_BLOCKS_GHOST = (
        "food is treated as blocking a ghost.",
        "A ghost may step on food. Only walls and other ghosts block it.",
    )
    STUCK_TURN_SKIPPED = (
        "a ghost with no legal move loses its turn.",
        "It still gets a numbered turn, with a board and a score.",
    )
    UPSIDE_DOWN = (
        "{vertical} are swapped.",
        "{v.north} goes up the page, to the row with the lower index.",
    )

    # The board
    GHOST_EATS_FOOD = (
        "food disappears when a ghost passes over it.",
        "Keep the food in a set of its own, and draw a new board each turn.",
    )
    PACMAN_OVER_GHOST = (
        "Pac-Man is drawn over the ghost that catches him.",
        "Draw the food, then Pac-Man, then the ghosts.",
    )
    FOOD_OVER_GHOST = ("food is drawn over a ghost.", "Draw the food, then Pac-Man, then the ghosts.")
    FOOD_NOT_REMOVED = ("eaten food is still drawn.", "Remove the food when Pac-Man steps on it.")
    LEAVES_A_TRAIL = ("the cell that was left is not cleared.", "Draw a new board each turn.")
    BOARD_BEFORE_MOVE = ("the board is drawn before the move is made.", "Move first, then draw.")

    # The score
    MOVE_IS_FREE = ("Pac-Man's move costs no point.", "Add PACMAN_MOVING_SCORE each time he moves.")
    GHOST_MOVE_CHARGED = ("a ghost's move costs a point.", "Add PACMAN_MOVING_SCORE on Pac-Man's turns only.")
    EVENTFUL_MOVE_IS_FREE = (
        "a move that eats food or meets a ghost costs no point.",
        "Add PACMAN_MOVING_SCORE every time Pac-Man moves, also when he eats or is caught.",
    )
    FOOD_NOT_SCORED = ("eating adds nothing.", "Add EAT_FOOD_SCORE before you write the score line.")
    LAST_FOOD_NOT_SCORED = (
        "the last food earns the win, but not its own points.",
        "Add both EAT_FOOD_SCORE and PACMAN_WIN_SCORE.",
    )
    NO_WIN_BONUS = ("the win is not scored.", "Add PACMAN_WIN_SCORE before you write the last score line.")
    NO_CAPTURE_PENALTY = (
        "being caught is not scored.",
        "Add PACMAN_EATEN_SCORE before you write the last score line. It does not matter who moved.",
    )
    SCORE_NOT_RUNNING = (
        "the score line shows this turn's points alone.",
        "Keep a total, and set it to 0 only at the start of a game.",
    )

    # The end of the game
    WINS_WITH_HIDDEN_FOOD = (
        "the game is won while a ghost stands on food.",
        "Food under a ghost still counts. Remember it. Do not only count the dots on the board.",
    )
    PLAYS_ON = (
        "the game goes on after it is over.",
        "Test for the end after every turn, Pac-Man's and each ghost's.",
    )
    WIN_LINE = (
        "the last line is missing or wrong.",
        "End with exactly `{v.result_word}: Pacman` or `{v.result_word}: Ghost`.",
    )

    # The text
    OPENING = (
        "the opening lines are missing or wrong.",
        "Start with `{v.seed_word}: N`, then `0`, then the board.",
    )
    NUMBERING = (
        "the turns are numbered wrongly.",
        "The first move is 1, and every turn, a ghost's too, takes the next number.",
    )
    STUCK_LINE = (
        "a stuck ghost's line is written differently.",
        "It is a move line with an empty move, so it ends in one space: f'{{n}}: {{ghost}} {v.move_word} '",
    )
    FINAL_NEWLINE = (
        "there is a newline after the {v.result_word} line.",
        "'\\n'.join(lines) puts newlines between the lines only.",
    )
    EMPTY_LINE = (
        "there is an empty line.",
        "A line read from a file still ends in '\\n'. Strip it, or do not add another.",
    )
    MISSING_NEWLINE = ("two lines are joined into one.", "Put '\\n' between every two lines.")
    CARRIAGE_RETURN = ("lines end in '\\r\\n'.", "Use '\\n' alone, on Windows too.")
    SPACING = ("the spaces in a line differ.", "Compare the marked line character by character.")

    @property
    def code(self) -> str:
        return self.name.lower().replace("_", "-")

    @property
    def title(self) -> str:
        return _TITLES.get(self.code) or self.code.replace("-", " ").capitalize().replace("Pacman", "Pac-Man")

    def explain(self, variant: Variant) -> list[Part]:
        return [Part(kind, variant.fill_in(text)) for kind, text in zip(("cause", "remedy"), self.value)]
