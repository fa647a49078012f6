"""For each mistake that can be named, a submission that makes it: the model answer with one edit."""

from grader.course_files import model_answer
from grader.kits.sources import Edit, edited
from grader.student.pacman.diagnosis.mistakes import TranscriptMistake

_DRAW = "return STAY if moves == [STAY] else random.choice(moves)"
_RETURN = "    return transcript\n"
_LINES = "lines += [move_line, state.draw(), SCORE_LINE.format(score=state.score)]"
_RESULT = "RESULT_LINE.format(winner=winner)"
_TURN = f"""state = state.after(move)
        move_line = MOVE_LINE.format(turn=turn, actor=actor, move=move)
        {_LINES}"""
_GHOST_MOVES = " if cell not in self.ghosts]"
_CHARGE = "if self.mover == PACMAN:\n            score"
_FOOD = "EAT_FOOD_SCORE if food else EAT_FOOD_SCORE + PACMAN_WIN_SCORE"
_PIECES = "in zip(ACTORS, self.cells):\n            grid[r][c] = name"
_NEW_STATE = "return State(self.maze, tuple(cells), food,"
_SEED = r'int(re.findall(r"-?\d+", seed_line)[-1])'

_IN_P3 = {
    TranscriptMistake.PRINTED: (_RETURN, "    print(transcript)\n"),
    TranscriptMistake.RETURNS_LINES: (_RETURN, "    return transcript.splitlines()\n"),
    TranscriptMistake.RETURNS_PAIR: (_RETURN, "    return transcript, _\n"),
    TranscriptMistake.CARRIAGE_RETURN: (_RETURN, "    return transcript.replace('\\n', '\\r\\n')\n"),
}
_IN_PARSE = {
    TranscriptMistake.NOT_SEEDED: ("if problem.seed != -1:", "if False:"),
    TranscriptMistake.NOT_SORTED: ("random.choice(moves)", "random.choice(sorted(moves, key='NSEW'.index))"),
    TranscriptMistake.SEEDED_EACH_TURN: ("seen.add(position)", "random.seed(problem.seed, version=1)"),
    TranscriptMistake.SEED_IS_TEXT: (_SEED, "seed_line.split()[1]"),
    TranscriptMistake.SEED_MISREAD: ("random.seed(problem.seed,", "random.seed(int(str(problem.seed)[0]),"),
    TranscriptMistake.NO_DRAW_WHEN_FORCED: (_DRAW, "return random.choice(moves) if moves[1:] else moves[0]"),
    TranscriptMistake.DRAW_WHEN_STUCK: (_DRAW, "return random.choice(moves)"),
    TranscriptMistake.DRAWS_UNTIL_LEGAL: (
        "else random.choice(moves)",
        "else next(m for m in iter(lambda: random.choice('ENSW'), 0) if m in moves)",
    ),
    TranscriptMistake.OTHER_RANDOM_FUNCTION: (
        "random.choice(moves)",
        "moves[int(random.random() * len(moves))]",
    ),
    TranscriptMistake.GHOSTS_OUT_OF_ORDER: ("(self.mover + 1) % len(cells)", "(self.mover - 1) % len(cells)"),
    TranscriptMistake.GHOSTS_OVERLAP: (_GHOST_MOVES, "]"),
    TranscriptMistake.MEETING_FORBIDDEN: (_GHOST_MOVES, " if cell not in self.cells]"),
    TranscriptMistake.FOOD_BLOCKS_GHOST: (_GHOST_MOVES, " if cell not in {*self.ghosts, *self.food}]"),
    TranscriptMistake.STUCK_TURN_SKIPPED: (_LINES, f"if move: {_LINES}"),
    TranscriptMistake.UPSIDE_DOWN: ('"N": (-1, 0), "S": (1, 0)', '"N": (1, 0), "S": (-1, 0)'),
    TranscriptMistake.GHOST_EATS_FOOD: (_NEW_STATE, _NEW_STATE.replace("food,", "food - {*cells[1:]},")),
    TranscriptMistake.PACMAN_OVER_GHOST: (
        "in zip(ACTORS, self.cells):",
        "in [*zip(ACTORS, self.cells)][::-1]:",
    ),
    TranscriptMistake.FOOD_OVER_GHOST: (_PIECES, f"{_PIECES} if grid[r][c] != FOOD else FOOD"),
    TranscriptMistake.FOOD_NOT_REMOVED: (
        "for r, c in self.food:",
        "for r, c in vars(self.maze).setdefault('dots', self.food):",
    ),
    TranscriptMistake.LEAVES_A_TRAIL: ('mark if mark == WALL else " "', 'mark if mark != FOOD else " "'),
    TranscriptMistake.BOARD_BEFORE_MOVE: (
        _TURN,
        "board = state.draw()\n        " + _TURN.replace("state.draw()", "board"),
    ),
    TranscriptMistake.MOVE_IS_FREE: ("PACMAN_MOVING_SCORE = -1", "PACMAN_MOVING_SCORE = 0"),
    TranscriptMistake.GHOST_MOVE_CHARGED: (_CHARGE, "if True:\n            score"),
    TranscriptMistake.EVENTFUL_MOVE_IS_FREE: (
        _CHARGE,
        _CHARGE.replace(":", " and cells[PACMAN] not in food:"),
    ),
    TranscriptMistake.FOOD_NOT_SCORED: ("EAT_FOOD_SCORE = 10", "EAT_FOOD_SCORE = 0"),
    TranscriptMistake.LAST_FOOD_NOT_SCORED: (_FOOD, "EAT_FOOD_SCORE if food else PACMAN_WIN_SCORE"),
    TranscriptMistake.NO_WIN_BONUS: (_FOOD, "EAT_FOOD_SCORE"),
    TranscriptMistake.NO_CAPTURE_PENALTY: ("score += PACMAN_EATEN_SCORE", "pass"),
    TranscriptMistake.SCORE_NOT_RUNNING: ("self.food, self.score\n", "self.food, 0\n"),
    TranscriptMistake.WINS_WITH_HIDDEN_FOOD: ("None if food else", "None if food - set(self.ghosts) else"),
    TranscriptMistake.PLAYS_ON: ("if state.winner or (", "if (state.winner and not state.mover) or ("),
    TranscriptMistake.WIN_LINE: ("winner=winner", "winner=winner.lower()"),
    TranscriptMistake.OPENING: ('"0", state.draw()', "state.draw()"),
    TranscriptMistake.NUMBERING: ("turn=turn", "turn=turn - 1"),
    TranscriptMistake.STUCK_LINE: ("move=move)", "move=move).strip()"),
    TranscriptMistake.FINAL_NEWLINE: (_RESULT, f'{_RESULT}, ""'),
    TranscriptMistake.EMPTY_LINE: ("state.score)]", 'state.score), ""]'),
    TranscriptMistake.MISSING_NEWLINE: ("state.draw(), SCORE_LINE", "state.draw() + SCORE_LINE"),
    TranscriptMistake.SPACING: ('"score: {', '"score:{'),
}
_EDITS = {
    mistake: Edit(file, *change)
    for file, changes in (("p3.py", _IN_P3), ("parse.py", _IN_PARSE))
    for mistake, change in changes.items()
}


def submission_with(*mistakes):
    """A game that a mistake makes endless is cut short, to keep the tests quick."""
    limit = Edit("parse.py", "MAX_ROUNDS = 5000", "MAX_ROUNDS = 120")
    return edited(model_answer(), limit, *(_EDITS[mistake] for mistake in mistakes))
