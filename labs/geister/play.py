"""Geister for a person: python -m grader play"""

from __future__ import annotations

from functools import cache
from itertools import permutations
from random import Random

from grader.student.lab import Player
from grader.student.lab.play import DRAWN, LOST, WON, GameOver, Gesture, Opponent, Playable, Sitting
from labs.geister import glue, pictures
from labs.geister.game import bots
from labs.geister.game.board import PIECES, START, Move
from labs.geister.game.rules import MOST_PLIES, Game, View
from labs.geister.pictures import Guesses
from labs.geister.referee import guesses_along

YOU, THEM = 0, 1
ALIAS = "cautious"  # the student's player knows only the bots, so the person goes by one's name

_ABOUT_A_BOT = "Each bot has its habits. Can you tell its bad pieces by how they move?"
_OUTCOMES = {  # by the winner, and whether the last move took a bad piece, a good one or none
    (YOU, True): "You win: they took all your bad pieces!",
    (YOU, False): "You win: you took all their good pieces!",
    (YOU, None): "You win: you got away!",
    (THEM, True): "You lose: you took all their bad pieces",
    (THEM, False): "You lose: they took all your good pieces",
    (THEM, None): "You lose: a good piece got away",
}

BOTS = {
    Opponent(f"the bot '{bot.name}'", _ABOUT_A_BOT): bot
    for bot in sorted(bots.BOTS, key=lambda bot: bot.name != "shield")  # first: its habits are plain
}
YOURS = Opponent(
    "your player (p4)",
    f"It takes you for the bot '{ALIAS}', whose good pieces run away. You see its guesses at the end.",
)


def play(sitting: Sitting) -> GameOver:
    bot = BOTS.get(sitting.opponent, bots.RANDOM)  # the student's pieces are arranged at random
    game = bots.new_game(bots.RANDOM, bot._replace(name=sitting.opponent.name), sitting.rng)
    yours = _seat(sitting, game) if sitting.opponent == YOURS else None
    game = _arranged(sitting, game)
    guesses: Guesses = {}
    sitting.replay = lambda: pictures.record(game, YOU, guesses)
    while not game.over:
        view, picture = game.view(game.mover), pictures.frame(game.view(YOU), {}, _news(game))
        if game.mover == YOU:
            sitting.pick(picture, {_gesture(view, move): move for move in view.legal_moves()})
            game = game.after(sitting.answer())
        else:
            sitting.show(picture)
            move = yours.choose(view.legal_moves(), "move", view, ALIAS) if yours else None
            game = game.after(move or bot.move(view, sitting.rng))
    if yours:
        guesses.update(guesses_along(game._replace(players=(ALIAS, "")), THEM, yours))
    return _game_over(game, guesses, _how_well(guesses, game) if yours else _news(game))


def _seat(sitting: Sitting, game: Game) -> Player:
    sitting.show(pictures.frame(game.view(YOU), {}, "Your player is studying the bots' games"))
    return sitting.seat("p4", glue.Seat, _corpus())


@cache
def _corpus() -> list[Game]:
    return bots.corpus(Random(0))


def _arranged(sitting: Sitting, game: Game) -> Game:
    """Let the person swap good pieces for bad ones, until they are content."""
    while True:
        swaps: dict[Gesture, set[int]] = {
            (START.squares[one], START.squares[other]): {one, other}
            for one, other in permutations(PIECES[YOU], 2)
            if (one in game.bad) != (other in game.bad)
        }
        picture = pictures.frame(game.view(YOU), {}, "Swap a good piece with a bad one, or start")
        sitting.pick(picture, {**swaps, "Start": set()})
        if not (swapped := sitting.answer()):
            return game
        game = game._replace(bad=game.bad ^ swapped)


def _gesture(view: View, move: Move) -> Gesture:
    target = view.board.target(move)
    return (view.board.squares[move.piece], target) if target else f"Leave the board with piece {move.piece}"


def _news(game: Game) -> str:
    """The latest capture in the last two plies, or else the latest move."""
    recent = [(game.until(ply), move) for ply, move in list(enumerate(game.moves))[-2:]]
    captures = [(before, move) for before, move in recent if before.board.victim(move) is not None]
    return pictures.describe(*(captures or recent)[-1]) if recent else "Pick a piece, then where it goes"


def _game_over(game: Game, guesses: Guesses, caption: str) -> GameOver:
    """The last picture shows every kind, and the last guesses."""
    view = game.view(YOU)._replace(is_bad={piece: piece in game.bad for piece in START.squares})
    picture = pictures.frame(view, guesses[max(guesses)] if guesses else {}, caption)
    return GameOver(picture, _outcome(game), {YOU: WON, THEM: LOST, None: DRAWN}[game.winner])


def _how_well(guesses: Guesses, game: Game) -> str:
    """By its last guess at each piece, made before any capture showed the kind."""
    if not guesses:
        return "Its guess() failed. See why: python p4.py"
    last = {piece: chance for chances in guesses.values() for piece, chance in chances.items()}
    right = sum((chance > 0.5) == (piece in game.bad) for piece, chance in last.items())
    return f"It guessed {right} of your {len(last)} pieces correctly"


def _outcome(game: Game) -> str:
    if game.winner is None:
        return f"A draw, after {MOST_PLIES} plies"
    victim = game.until(len(game.moves) - 1).board.victim(game.moves[-1])
    return _OUTCOMES[game.winner, None if victim is None else victim in game.bad]


RULES = [
    "Each side has four good pieces and four bad ones, and sees only its own. Yours are at the bottom.",
    "Move one piece one square: up, down or sideways. Land on an enemy to take it, and learn its kind.",
    "You win if you take all their good pieces, or they take all your bad ones, or you walk a good piece to "
    "a top corner and leave on your next turn.",
    f"They can do the same, so guard the bottom corners. After {MOST_PLIES // 2} moves each, it is a draw.",
]
PLAY = Playable(pictures.SCENE, play, [*BOTS, YOURS], RULES)
