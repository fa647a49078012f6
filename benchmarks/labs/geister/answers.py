"""Other answers to Lab 4, as edits of the model answer."""

from grader.lab.trying import Edit, edited, model_answer

_NO_COUNT = Edit("p4.py", "return given_count(chances, view.bad_left)", "return chances")
_POOLED = Edit("p4.py", "for name, rows in rows_of.items()}", "for name, rows in ()}")
_NO_LEARNING = [
    Edit("p4.py", "for game in games:", "for game in games[:1]:"),
    Edit("p4.py", "p3.predict(tree, vectors[piece])", "0.5"),
]
_BOTS = Edit("p4.py", "import Bot, Habits", "import BOTS, Bot, Habits, corpus")


def _plays_like(name: str) -> list[Edit]:
    bot = f"next(bot for bot in BOTS if bot.name == {name!r})"
    return [_BOTS, Edit("p4.py", "STYLE = Bot(", f"STYLE = {bot}\nUNUSED = Bot(")]


def _copy_of(name: str) -> list[Edit]:
    return [*_plays_like(name), *_NO_LEARNING, Edit("p4.py", "if victims:", "if False:")]


PLAYERS = {
    "model answer": [],
    "a tree per bot, without the count": [_NO_COUNT],
    "pooled tree and the count": [_POOLED],
    "pooled tree": [_POOLED, _NO_COUNT],
    "the count alone": _NO_LEARNING,
    "hunter with a tree per bot": [*_plays_like("hunter"), _NO_COUNT],
    "hunter with the pooled tree": [*_plays_like("hunter"), _POOLED, _NO_COUNT],
    "hunter": _copy_of("hunter"),
    "runner": _copy_of("runner"),
    "learns the public bots": [
        _BOTS,
        Edit("p4.py", "in games:", "in corpus(rng, games_per_pairing=len(games) // 28):"),
    ],
    "wants the bad pieces": [Edit("p4.py", "scores[move] += CAPTURE", "scores[move] -= CAPTURE")],
}


def player(name: str) -> dict[str, str]:
    return edited(model_answer("geister"), *PLAYERS[name])
