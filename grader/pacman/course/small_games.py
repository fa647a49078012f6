"""Draw the tiny games on which a student is asked to follow their own code."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from random import Random

from grader.marking.settings import Settings
from grader.pacman.game.boards import populate, random_floor
from grader.pacman.game.editions import EDITIONS
from grader.pacman.variants import variant_of
from grader.questions.runs import Run, SteppedLink
from grader.student.core.link import Link
from grader.student.pacman.checks.referee import Referee
from grader.student.pacman.layout import Layout, manhattan

_SECONDS = 2


def small_games(link: SteppedLink, settings: Settings, rng: Random) -> Iterator[Run]:
    """Games for the link's problem, in whichever edition the student wrote it."""
    specs = {name: s for s in chain(*EDITIONS.values()) if s.id == link.module for name in s.spellings}
    if link.choose_function([*specs], {}):
        return
    spec, variant = specs[link.function], variant_of(settings)
    for k, ghosts in ((2, spec.most_ghosts), (1, 1), (1, spec.most_ghosts)):
        layout = _small_layout(rng, is_stuck=ghosts > 1).under(variant)
        call = Referee(link, variant, spec.signature, "").request(layout, rng.getrandbits(32), _SECONDS, k)
        depth = f" with k = {k}" if spec.signature.k else ""
        stuck = f" By the rules, ghost {layout.actors[1]} is stuck." if ghosts > 1 else ""
        setting = f"Your {spec.id}.py starts a game on this board{depth}.{stuck}\n"
        yield Run(link, partial(Link.call, link, call), "\n    ".join([setting, *layout.rows]))


def _small_layout(rng: Random, is_stuck: bool) -> Layout:
    """Pac-Man has a choice, and is safe for a round. A stuck ghost has a second one in its only way out."""
    while True:
        floor = random_floor(rng, rng.randint(7, 9), (2, 6), openness=0.3)
        layout = populate(rng, floor, 2 if is_stuck else 1, rng.randint(2, 3), seed=1)
        if layout and len(layout.exits[layout.pacman]) > 1:
            is_safe = all(manhattan(layout.pacman, ghost) > 2 for ghost in layout.ghosts)
            if is_safe and is_stuck == (set(layout.exits[layout.ghosts[0]].values()) <= set(layout.ghosts)):
                return layout
