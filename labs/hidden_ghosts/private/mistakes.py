"""The usual mistakes, as edits of the model answer."""

from grader.lab import Edit, Mistake

BELIEF = [
    Mistake(
        "overwrites-mass",
        "When two entries reach the same cell and heading, you keep only one. Add them.",
        [Edit("p1.py", "after.get(place, 0.0) + mass", "mass")],
    ),
    Mistake(
        "not-normalised",
        "After you remove the visible cells, the rest do not add up to 1. Divide them by their sum.",
        [Edit("p1.py", "mass / total", "mass")],
    ),
    Mistake(
        "ghosts-turn-back",
        "You let ghosts turn back, but they cannot. Split each entry over maze.onward[cell][heading].",
        [Edit("p1.py", "moves = maze.onward[cell][heading]", "moves = maze.moves[cell]")],
    ),
    Mistake(
        "looks-too-soon",
        "You remove the visible cells before the ghosts move. Move the ghosts first.",
        [
            Edit(
                "p1.py",
                "rule_out(maze.sight[obs.pacman], spread(maze, ghost))",
                "spread(maze, rule_out(maze.sight[obs.pacman], ghost))",
            )
        ],
    ),
    Mistake(
        "never-forgets",
        "You keep the belief after a death or a new level. All the ghosts are back in the lair then.",
        [Edit("p1.py", "belief = no_idea()", "pass")],
    ),
]

GUESSES = [
    Mistake(
        "ignores-masses",
        "You pick all places in a belief equally often. Give rng.choices their probabilities.",
        [Edit("p2.py", "list(belief), list(belief.values())", "list(belief)")],
    ),
    Mistake(
        "never-edible",
        "Your sampled ghosts are always dangerous. Take their timers from memory.edible.",
        [Edit("p2.py", ", edible=memory.edible[index]", "")],
    ),
    Mistake(
        "visible-pills-only",
        "Your state has only the pills that Pac-Man sees. Take the pills from the memory.",
        [Edit("p2.py", "pills=memory.pills", "pills=obs.pills")],
    ),
    Mistake(
        "spare-lives",
        "Your state has Pac-Man's real lives. Give it one life, so that the first death ends a simulation.",
        [Edit("p2.py", "lives=1", "lives=obs.lives")],
    ),
]

VALUE = [Mistake("time-in-ticks", "The time is 4 * state.tick.", [Edit("p2.py", "time * 4 *", "time *")])]

SEARCH = [
    Mistake(
        "best-mean",
        "You play the move with the best mean. Play the move with the largest total.",
        [Edit("p3.py", "move: total for move, (_, total)", "move: total / visits for move, (visits, total)")],
    ),
    Mistake(
        "never-turns-back",
        "Your tree never turns back. It may do so on its second move.",
        [Edit("p3.py", "state.tick == self.obs.tick + 1", "False")],
    ),
    Mistake(
        "playout-too-long",
        "You count the playout's length from the leaf. Count it from the root.",
        [Edit("p3.py", "playout_depth - depth", "playout_depth")],
    ),
]

OVERRIDE = [
    Mistake(
        "flees-first-ghost",
        "If Pac-Man sees several dangerous ghosts, you run from the first. Run from the last.",
        [Edit("p3.py", "dangerous[-1]", "dangerous[0]")],
    ),
    Mistake(
        "flees-edible-ghosts",
        "You also run from edible ghosts. Run only from dangerous ones.",
        [Edit("p3.py", " if not seen.edible]", "]")],
    ),
]
