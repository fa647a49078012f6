"""The usual mistakes, as edits of the model answer."""

from grader.lab import Edit, Mistake

BELIEF = [
    Mistake(
        "overwrites-mass",
        "Where two entries arrive at the same cell and heading, one replaces the other. Add them.",
        [Edit("p1.py", "after.get(place, 0.0) + mass", "mass")],
    ),
    Mistake(
        "not-normalised",
        "After the visible cells are dropped, what is left must be scaled to sum to 1.",
        [Edit("p1.py", "mass / total", "mass")],
    ),
    Mistake(
        "ghosts-turn-back",
        "Your ghosts may turn back. Split each entry over maze.onward[cell][heading].",
        [Edit("p1.py", "moves = maze.onward[cell][heading]", "moves = maze.moves[cell]")],
    ),
    Mistake(
        "looks-too-soon",
        "The visible cells are dropped before the ghosts move. They move first, and then she looks.",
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
        "The belief survives a death or a new level. All the ghosts are back in the lair then.",
        [Edit("p1.py", "belief = no_idea()", "pass")],
    ),
]

GUESSES = [
    Mistake(
        "ignores-masses",
        "All the places in a belief are drawn equally often. Give rng.choices their masses.",
        [Edit("p2.py", "list(belief), list(belief.values())", "list(belief)")],
    ),
    Mistake(
        "never-edible",
        "Your sampled ghosts are always dangerous. Take their timers from memory.edible.",
        [Edit("p2.py", ", edible=memory.edible[index]", "")],
    ),
    Mistake(
        "visible-pills-only",
        "The state has only the pills in sight. The memory has the rest.",
        [Edit("p2.py", "pills=memory.pills", "pills=obs.pills")],
    ),
    Mistake(
        "spare-lives",
        "The state has her real lives. Give it one, so that the first death ends a simulation.",
        [Edit("p2.py", "lives=1", "lives=obs.lives")],
    ),
]

VALUE = [Mistake("time-in-ticks", "The time is 4 * state.tick.", [Edit("p2.py", "time * 4 *", "time *")])]

SEARCH = [
    Mistake(
        "best-mean",
        "You play the move with the best mean. The thesis plays the largest total.",
        [Edit("p3.py", "move: total for move, (_, total)", "move: total / visits for move, (visits, total)")],
    ),
    Mistake(
        "never-turns-back",
        "Your tree never turns back. It may do so on its second move.",
        [Edit("p3.py", "state.tick == self.obs.tick + 1", "False")],
    ),
    Mistake(
        "playout-too-long",
        "Your playout's length is counted from the leaf. Count it from the root.",
        [Edit("p3.py", "playout_depth - depth", "playout_depth")],
    ),
]

OVERRIDE = [
    Mistake(
        "flees-first-ghost",
        "With several dangerous ghosts in sight, you flee the first. The thesis flees the last.",
        [Edit("p3.py", "dangerous[-1]", "dangerous[0]")],
    ),
    Mistake(
        "flees-edible-ghosts",
        "You also flee ghosts that are edible.",
        [Edit("p3.py", " if not seen.edible]", "]")],
    ),
]
