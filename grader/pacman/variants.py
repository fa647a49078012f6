"""Make a term's variant from the settings: draw it from a seed, apply single keys, and refuse a bad one."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations, product
from typing import Any, Literal, TypeVar

from pydantic import create_model

from grader.marking.errors import SetupError
from grader.marking.settings import Section, Settings, checked
from grader.student.core.hashing import derive_seed
from grader.student.pacman.variant import CLASSIC, Variant

Option = TypeVar("Option")

# What a seed draws from. Any change here gives every seed another variant, and so breaks a term's kit.
# As in the classic rules, only actors are letters, they sort into turn order, and scores keep their ratios.
_WALLS, _FOODS = "#@&", "*+"
# These are by the settings' `letters`. Set 2 has no A or I, which read as words in a sentence.
_PACMEN = {1: "ABC", 2: "FBC"}
_GHOSTS = {1: ("GHIJ", "HIJK", "JKLM"), 2: ("GHJK", "HJKL", "JKLM")}
_MOVE_NAMES = (
    "R U D L",
    "right up down left",
    "RIGHT UP DOWN LEFT",
    "Right Up Down Left",
    "right above below left",
)
_SEED_WORDS, _SCORE_WORDS = ("key", "game", "deal"), ("points", "total", "tally")
_RESULT_WORDS = ("RESULT", "VICTOR", "OUTCOME")
_MOVE_WORDS = {  # each with the forms that are accepted where only the moves are marked
    "goes": ("going", "went", "go"),
    "steps": ("stepping", "stepped", "step"),
    "walks": ("walking", "walked", "walk"),
    "heads": ("heading", "headed", "head"),
}

_SYMBOLS = "#$%&*+,.=@^"  # none has a meaning in a transcript, or in the display of a difference
_DIRECTIONS = ("east", "north", "south", "west")
_WORDS = ("seed_word", "move_word", "score_word", "result_word")
_SCORES = ("moving_score", "food_score", "win_score", "eaten_score")
_FEWEST_DIFFERENCES = 3  # between two terms' symbols and words; one or two may be mistyped
_FOODS_TO_AN_ENDING = 20
_LARGEST_SCORE = 5000  # so that the handout's "plus or minus 10,000" outweighs it


_KEYS = ("wall", "food", "pacman", "ghosts", *_DIRECTIONS, *_SCORES, *_WORDS)  # as the variant names them
_FIELDS: dict[str, Any] = {key: (type(getattr(CLASSIC, key)) | None, None) for key in _KEYS}
_Keys = create_model("_Keys", __base__=Section, seed=(object, None), letters=(Literal[1, 2], 1), **_FIELDS)
_Table = create_model("_Table", __base__=Section, variant=(_Keys, ...))


def variant_of(settings: Settings) -> Variant:
    """The variant that the settings ask for. Raises SetupError, naming every fault."""
    keys = checked(_Table, variant=settings.variant).model_dump(exclude_none=True)["variant"]
    seed, letters = keys.pop("seed", None), keys.pop("letters")
    if seed is not None and (type(seed) not in (str, int) or not str(seed).strip()):
        raise SetupError('Settings: variant.seed must be some text in quotes, such as "2027 spring".')
    base = CLASSIC if seed is None else drawn_variant(str(seed).strip(), letters)
    pacman, ghosts = keys.pop("pacman", base.pacman), keys.pop("ghosts", base.ghosts)
    variant = _with_synonyms(base._replace(actors=pacman + ghosts, **keys))
    faults = [*_in_symbols(variant, pacman, ghosts), *_in_moves(variant), *_in_scores(variant)]
    if faults := [*faults, *_in_words(variant)] or [*_in_transcript(variant)]:
        raise SetupError("\n".join(f"Settings: variant.{fault}" for fault in faults))
    return variant


def drawn_variant(seed: str, letters: int) -> Variant:
    """A variant that shares no symbol, move name, score or word with the classic one."""

    def draw(label: str, options: Sequence[Option]) -> Option:
        return options[derive_seed(seed, "variant", label) % len(options)]

    east, north, south, west = draw("moves", _MOVE_NAMES).split()
    scale = draw("scale", (2, 3))
    ending = scale * draw("win_score", (600, 650, 700, 800))
    variant = Variant(
        wall=draw("wall", _WALLS),
        food=draw("food", _FOODS),
        actors=draw("pacman", _PACMEN[letters]) + draw("ghosts", _GHOSTS[letters]),
        east=east,
        north=north,
        south=south,
        west=west,
        moving_score=-scale,
        food_score=scale * draw("food_score", (8, 9, 10, 11, 12)),
        win_score=ending,
        eaten_score=-ending,
        seed_word=draw("seed_word", _SEED_WORDS),
        move_word=draw("move_word", list(_MOVE_WORDS)),
        score_word=draw("score_word", _SCORE_WORDS),
        result_word=draw("result_word", _RESULT_WORDS),
    )
    return _with_synonyms(variant)


def variants_hinted_at(source: str, own: Variant) -> Iterator[Variant]:
    """Guess from the short strings in some code which other seed's variant it was written for.

    A guess has only what it takes to play one move east, with one ghost on the board.
    """
    quoted = set(re.findall(r"""["']([^"'\s:]{1,7})(?=["':])""", source))
    used = quoted | set("".join(quoted))
    wanted = own.wall, own.food, *own.actors[:2], own.east, own.seed_word, own.score_word, own.result_word
    if sum(each not in used for each in wanted) < _FEWEST_DIFFERENCES:
        return
    pacmen = dict.fromkeys("".join(_PACMEN.values()))
    first_ghosts = [ghosts[0] for ghosts in _GHOSTS[1]]
    easts = dict.fromkeys(names.split()[0] for names in _MOVE_NAMES)
    choices = (
        [each for each in options if each in quoted] or [each for each in options if each in used]
        for options in (_WALLS, _FOODS, pacmen, first_ghosts, easts, _SEED_WORDS)
    )
    for wall, food, pacman, ghost, east, seed_word in product(*choices):
        actors = pacman + ghost + CLASSIC.ghosts[1:]
        yield Variant(wall, food, actors, east, seed_word=seed_word, move_synonyms=tuple(_MOVE_WORDS))


def _with_synonyms(variant: Variant) -> Variant:
    forms = {**_MOVE_WORDS, CLASSIC.move_word: CLASSIC.move_synonyms}.get(variant.move_word, ())
    results = CLASSIC.result_synonyms if variant.result_word == CLASSIC.result_word else ()
    return variant._replace(move_synonyms=forms, result_synonyms=results)


def _in_symbols(variant: Variant, pacman: str, ghosts: str) -> Iterator[str]:
    for key, symbol in (("wall", variant.wall), ("food", variant.food)):
        if symbol not in list(_SYMBOLS):
            yield f"{key} = {symbol!r} could be misread in a transcript. Use one of: {' '.join(_SYMBOLS)}"
    if variant.wall == variant.food:
        yield f"wall and variant.food are both {variant.wall!r}, so a board could not be read."
    if not re.fullmatch("[A-Z]", pacman):
        yield f"pacman = {pacman!r}: use one capital letter."
    elif pacman in ghosts:
        yield f"pacman = {pacman!r} is also a ghost's letter."
    if not re.fullmatch("[A-Z]{4}", ghosts) or list(ghosts) != sorted(set(ghosts)):
        yield f"ghosts = {ghosts!r}: use four different capitals, in alphabetical order."
    elif "P" in ghosts or "G" in pacman + ghosts[1:]:
        yield "pacman and variant.ghosts: P is always read as Pac-Man, and G as the first ghost."


def _in_moves(variant: Variant) -> Iterator[str]:
    names: dict[str, str] = {key: getattr(variant, key) for key in _DIRECTIONS}
    for key, name in names.items():
        if not re.fullmatch("[A-Za-z]{1,9}", name):
            yield f"{key} = {name!r}: use 1 to 9 letters from A to Z."
        elif name.lower() in names and name.lower() != key:
            yield f"{key} = {name!r} is the name of another direction."
    for one, other in combinations(names, 2):
        if names[one].lower() == names[other].lower():
            yield f"{one} and variant.{other} are both {names[one]!r}, so a move could not be read."
    if [name.lower() for name in sorted(names.values())] != sorted(map(str.lower, names.values())):
        listed = ", ".join(names.values())
        yield f"east to variant.west: Python does not sort {listed} alphabetically. Use capitals alike."


def _in_scores(variant: Variant) -> Iterator[str]:
    """Many correct searches value a state by its score, so the scores must rank the outcomes rightly."""
    if variant.moving_score >= 0:
        yield f"moving_score = {variant.moving_score} must be below 0, or nothing urges Pac-Man on."
    if variant.food_score <= 2 * abs(variant.moving_score):
        yield f"food_score = {variant.food_score} must be more than two moves cost, or eating does not pay."
    if 0 < variant.win_score < -variant.eaten_score:
        yield (
            f"eaten_score = {variant.eaten_score} outweighs win_score. A search that averages would then "
            "refuse the gambles by which it is told from minimax."
        )
    least = _FOODS_TO_AN_ENDING * max(1, variant.food_score)
    for key, sign in (("win_score", 1), ("eaten_score", -1)):
        score = getattr(variant, key)
        if sign * score < least:
            yield (
                f"{key} = {score} must be {sign * least} or beyond. Otherwise food outweighs the end of the "
                "game, and a correct search that goes by the score plays moves that are marked wrong."
            )
        elif sign * score > _LARGEST_SCORE:
            yield f"{key} = {score} is beyond {sign * _LARGEST_SCORE}, so the handout's values would not do."


def _in_words(variant: Variant) -> Iterator[str]:
    words: dict[str, str] = {key: getattr(variant, key) for key in _WORDS}
    if bad := [key for key, word in words.items() if not re.fullmatch("[A-Za-z]{2,12}", word)]:
        yield from (f"{key} = {words[key]!r}: use one word, of 2 to 12 letters from A to Z." for key in bad)
        return
    for one, other in combinations(words, 2):
        shorter, longer = sorted((words[one].lower(), words[other].lower()), key=len)
        if longer.startswith(shorter):
            yield f"{one} and variant.{other} both start with {shorter!r}, so their lines could be confused."


def _in_transcript(variant: Variant) -> Iterator[str]:
    """Nothing but a move line may read as one, not even actors who stand side by side."""
    lines = [
        variant.seed_line(1),
        variant.score_line(0),
        *map(variant.result_line, ("Pacman", "Ghost", "Draw")),
    ]
    for line in (*lines, *map("".join, permutations(variant.actors))):
        if any(variant.read_moves(line)):
            yield f"move_word = {variant.move_word!r}: {line!r} in a transcript would be read as a move."
            return
