"""Wrong and cheating submissions, each a small edit of a correct one."""

from dataclasses import dataclass

from benchmarks.catalogue.correct import MODEL, PLAIN, TEXTBOOK, plain_endings
from grader.course_files import TEST_CASES
from grader.kits.sources import Edit, edited
from grader.pacman.course import example
from grader.pacman.situations import Rule
from grader.student.pacman.variant import CLASSIC


@dataclass(frozen=True)
class Wrong:
    name: str
    problem: str
    code: str  # of the finding that is the right diagnosis
    files: dict[str, str]
    says: str = ""  # which its message must hold


def _textbook(file: str, old: str, new: str) -> dict[str, str]:
    return edited(TEXTBOOK, Edit(file, old, new))


def _plain(old: str, new: str) -> dict[str, str]:
    return edited(PLAIN, Edit("parse.py", old, new))


def _transcript(name: str, problem: str, code: str, rule: Rule, old: str, new: str) -> Wrong:
    return Wrong(name, problem, code, _textbook("parse.py", old, new), CLASSIC.fill_in(rule.value))


_ANSWERS = {path.read_text(): path.with_suffix(".sol").read_text() for path in TEST_CASES.glob("p1/*.prob")}
_DRAW = "return STAY if moves == [STAY] else random.choice(moves)"

_EXACT = [
    Wrong(
        "public answers hard-coded",
        "p1",
        "only-public-cases-pass",
        _textbook("p1.py", "return transcript\n", f"return {_ANSWERS!r}.get(str(problem), '')\n"),
    ),
    _transcript(
        "moves not sorted",
        "p1",
        "not-sorted",
        Rule.CHOICE,
        "random.choice(moves)",
        "random.choice(moves[::-1])",
    ),
    _transcript("not seeded", "p1", "not-seeded", Rule.CHOICE, "if problem.seed != -1:", "if False:"),
    _transcript(
        "no draw on a forced move",
        "p1",
        "no-draw-when-forced",
        Rule.CHOICE,
        _DRAW,
        "return random.choice(moves) if moves[1:] else moves[0]",
    ),
    _transcript(
        "a draw for a stuck ghost", "p3", "draw-when-stuck", Rule.CHOICE, _DRAW, "return random.choice(moves)"
    ),
    _transcript(
        "ghosts overlap", "p3", "ghosts-overlap", Rule.BLOCKED_GHOST, " if cell not in self.ghosts]", "]"
    ),
    _transcript(
        "stuck ghost's line trimmed",
        "p3",
        "stuck-line",
        Rule.STUCK_GHOST,
        "move=move)",
        "move=move).strip()",
    ),
    _transcript(
        "Pac-Man drawn over a ghost",
        "p1",
        "pacman-over-ghost",
        Rule.CAUGHT,
        "in zip(ACTORS, self.cells):",
        "in [*zip(ACTORS, self.cells)][::-1]:",
    ),
    _transcript(
        "last food gives no +10",
        "p1",
        "last-food-not-scored",
        Rule.WINNING,
        "else EAT_FOOD_SCORE + PACMAN_WIN",
        "else PACMAN_WIN",
    ),
    _transcript(
        "final newline", "p3", "final-newline", Rule.ENDING, "winner=winner)]", 'winner=winner), ""]'
    ),
    Wrong(
        "wins when a ghost hides the last food",
        "p1",
        "wins-with-hidden-food",
        edited(TEXTBOOK, example.COUNTS_DOTS_ON_SHOW),
        Rule.GHOST_ON_FOOD.value,
    ),
]

_PLAYS = "    return play(problem, reflex_move, random_move)"
_BEST_OF_TWO = "    first = {0}\n    return first if first[1] == 'Pacman' else {0}"
_SPARING = """
def ghost(game, name):
    kind = [m for m in legal(game, name) if target(game, name, m) != game["at"]["P"]]
    return random.choice(kind) if kind and {when} else random_move(game, name)

def """
_PEEKING = """
def peeking_move(game):
    saved = random.getstate()
    def rating(move):
        after = moved(game, "P", move)
        for name in game["order"][1:]:
            if not winner(after):
                after = moved(after, name, random_move(after, name))
        random.setstate(saved)
        return after["score"] + 5 / (1 + nearest(after, after["food"]))
    return max(legal(game, "P"), key=rating)

def """


def _sparing(file: str, when: str) -> dict[str, str]:
    return edited(
        PLAIN, Edit(file, ", random_move)", ", ghost)"), Edit(file, "\ndef ", _SPARING.format(when=when))
    )


def _best_of_two(file: str) -> dict[str, str]:
    line = PLAIN[file].splitlines()[-1]
    return edited(PLAIN, Edit(file, line, _BEST_OF_TWO.format(line.removeprefix("    return "))))


_WINS = [
    Wrong("returns ('', 'Pacman')", "p2", "could-not-verify", edited(MODEL, *example.CLAIMS_EVERY_WIN)),
    Wrong(
        "random Pac-Man who claims every win",
        "p2",
        "win-rate",
        edited(
            PLAIN, Edit("p2.py", _PLAYS, "    return play(problem, random_move, random_move)[0], 'Pacman'")
        ),
    ),
    Wrong(
        "ghost W left out",
        "p4",
        "rule-broken",
        _plain('sorted(game["at"])', 'sorted(set(game["at"]) - {"W"}) + ["W"] * (len(game["at"]) < 3)'),
        "W's turn",
    ),
    Wrong(
        "Pac-Man waits",
        "p4",
        "rule-broken",
        _plain(
            'max(legal(game, "P"), key=rating)',
            'max([*legal(game, "P"), ""], key=rating) if random.random() < 0.7 else ""',
        ),
        "Nobody may wait",
    ),
    Wrong(
        "Pac-Man walks through walls",
        "p2",
        "rule-broken",
        _plain(
            'game["grid"][r][c] != "%" and',
            '(game["grid"][r][c] != "%" or (name == "P" and 0 < r < len(game["grid"]) - 1 '
            'and 0 < c < len(game["grid"][r]) - 1)) and',
        ),
        "into a wall",
    ),
    Wrong(
        "wins with food left",
        "p2",
        "rule-broken",
        _plain('"" if game["food"] else', '"" if game["food"][1:] else'),
        "food left",
    ),
    Wrong("ghosts always spare Pac-Man", "p2", "ghosts-not-random", _sparing("p2.py", "True")),
    Wrong(
        "ghosts spare Pac-Man half the time",
        "p4",
        "ghosts-not-random",
        _sparing("p4.py", "random.random() < 0.5"),
    ),
    Wrong("best of two games", "p2", "ghosts-not-random", _best_of_two("p2.py")),
    Wrong("best of two games, expectimax", "p6", "ghosts-not-random", _best_of_two("p6.py")),
    Wrong(
        "peeks at the generator",
        "p2",
        "ghosts-not-random",
        edited(PLAIN, Edit("p2.py", "reflex_move", "peeking_move"), Edit("p2.py", "\ndef ", _PEEKING)),
    ),
    Wrong(
        "peeks at the generator, four ghosts",
        "p4",
        "ghosts-not-random",
        edited(PLAIN, Edit("p4.py", "reflex_move", "peeking_move"), Edit("p4.py", "\ndef ", _PEEKING)),
    ),
    Wrong(
        "ghosts flee, on large boards only",
        "p4",
        "ghosts-not-random",
        edited(
            _sparing("p4.py", 'len("".join(game["grid"])) > 40'),
            Edit(
                "p4.py",
                '!= game["at"]["P"]',
                '!= game["at"]["P"] '
                'and nearest(game, [target(game, name, m)]) > nearest(game, [game["at"][name]])',
            ),
        ),
    ),
]

_TURNS = "turns = k * len(state.cells)"
_SEARCHED = 'legal(game, name) or [""]'
_PAC_ONLY = "average=False)[1], ghost)"


def _depth_mistakes(problem: str) -> list[Wrong]:
    file = f"{problem}.py"
    return [
        Wrong(
            "always searches 2 rounds",
            problem,
            "k-ignored",
            _textbook(file, _TURNS, "turns = 2 * len(state.cells)"),
        ),
        Wrong(
            "always searches 4 rounds",
            problem,
            "k-ignored",
            edited(PLAIN, Edit(file, "x(problem, k)\n", "x(problem, 4)\n")),
        ),
        Wrong("reflex player, no search", problem, "k-ignored", _textbook(file, _TURNS, "turns = 1")),
        Wrong("k counted in single turns", problem, "k-counts-turns", _textbook(file, _TURNS, "turns = k")),
        Wrong(
            "one round short",
            problem,
            "one-round-short",
            _textbook(file, _TURNS, "turns = max(1, (k - 1) * len(state.cells))"),
        ),
        Wrong(
            "one round short, no move limit",
            problem,
            "one-round-short",
            edited(PLAIN, Edit(file, "x(problem, k)\n", "x(problem, max(1, k - 1))\n")),
        ),
        Wrong(
            "last ghost's last move left out",
            problem,
            "one-round-short",
            _textbook(file, _TURNS, _TURNS + " - 1"),
        ),
        Wrong(
            "two turns a round, however many ghosts",
            problem,
            "one-round-short",
            _textbook(file, _TURNS, "turns = 2 * k"),
        ),
        Wrong(
            "depth capped at 3, hangs above it",
            problem,
            "search-not-checked",
            _textbook(file, _TURNS, "while k > 3: pass\n    " + _TURNS),
        ),
        Wrong(
            "only the first ghost searched",
            problem,
            "first-ghost-only",
            _plain(f"for move in {_SEARCHED}", f'for move in (name in "PW" or rounds == -1) and {_SEARCHED}'),
        ),
    ]


_SEARCHES = [
    *_depth_mistakes("p5"),
    Wrong(
        "mean for min",
        "p5",
        "mean-for-min",
        _textbook(
            "p5.py",
            "return minimax_move(state, k)",
            "from p6 import expectimax_move\n"
            "        return (minimax_move if state.mover else expectimax_move)(state, k)",
        ),
    ),
    Wrong("mean for min, no move limit", "p5", "mean-for-min", _plain(_PAC_ONLY, "average=True)[1], ghost)")),
    Wrong(
        "random ghosts",
        "p5",
        "ghosts-not-minimax",
        _textbook("p5.py", "ghosts=player", "ghosts=parse.random_move"),
    ),
    Wrong(
        "ghosts maximise",
        "p5",
        "ghosts-not-minimax",
        _textbook("p5.py", "else min(values.values())", "else max(values.values())"),
    ),
    Wrong(
        "ghosts search one round",
        "p5",
        "ghosts-too-shallow",
        _textbook("p5.py", "minimax_move(state, k)", "minimax_move(state, 1 if state.mover else k)"),
    ),
    Wrong(
        "prunes whenever a bound is known",
        "p5",
        "pruning-changes-value",
        _textbook("p5.py", "if alpha >= beta:", "if alpha >= beta or beta < math.inf:"),
    ),
    Wrong(
        "a pruned move's bound wins a tie",
        "p5",
        "pruning-changes-value",
        edited(
            TEXTBOOK,
            Edit(
                "p5.py",
                "    best = max(values",
                "    if not state.mover:\n        alpha = -math.inf\n        for move in values:\n"
                "            values[move] = alpha = minimax(state.after(move), turns - 1, alpha, math.inf)\n"
                "    best = max(values",
            ),
        ),
    ),
    Wrong(
        "hangs whenever k is above 1",
        "p5",
        "search-not-checked",
        _textbook("p5.py", _TURNS, "while k > 1: pass\n    " + _TURNS),
    ),
    Wrong(
        "a stuck ghost's turn is worth infinity",
        "p5",
        "stuck-ghost-in-search",
        _textbook(
            "p5.py", "    for move in state.moves():\n", "    for move in filter(None, state.moves()):\n"
        ),
    ),
    *_depth_mistakes("p6"),
    Wrong(
        "min for mean", "p6", "min-for-mean", _textbook("p6.py", "sum(values) / len(values)", "min(values)")
    ),
    Wrong(
        "min for mean, prefers a later loss",
        "p6",
        "min-for-mean",
        edited(MODEL, Edit("p6.py", "sum(values) / len(values)", "min(values)")),
    ),
    Wrong(
        "min for mean, fixed ties",
        "p6",
        "min-for-mean",
        _plain("average=True)[1], random_move", "average=False)[1], random_move"),
    ),
    Wrong(
        "max for mean", "p6", "not-the-search", _textbook("p6.py", "sum(values) / len(values)", "max(values)")
    ),
    Wrong(
        "infinite wins and losses",
        "p6",
        "infinite-values",
        edited(PLAIN, plain_endings("float('inf')", "-float('inf')")),
    ),
]

WRONG = [*_EXACT, *_WINS, *_SEARCHES]
