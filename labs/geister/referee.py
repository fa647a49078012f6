"""The three matches of Problem 4. At marking they run in the marker, which alone knows the kinds."""

from __future__ import annotations

import random
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from grader.student.lab import Game as Match
from grader.student.lab import Illegal, Player
from grader.student.lab.link import Stop
from labs.geister.game import bots
from labs.geister.game.board import EXITS, owner
from labs.geister.game.rules import Game, View
from labs.geister.pictures import Guesses, record

GUESS_AFTER_PLIES = 20
CAPTURE_PLIES = range(16, 30)  # late enough for habits to show
# The bots of `captures`. The others move both kinds much alike, so a choice against them is mostly luck.
READABLE = ("runner", "shield", "bluffer", "cautious", "baiter")
_YOU = bots.RANDOM._replace(name="you")  # only to arrange your pieces
_ADVANCES = bots.Habits(forward=1, threat=0, escape=0, capture=-99)
_STAND_IN = bots.Bot("stand-in", _ADVANCES, _ADVANCES, 0, minds_exits=False)  # it leaves the captures to you


class League(NamedTuple):
    bots: Sequence[bots.Bot]
    corpus: list[Game]
    readable: Sequence[bots.Bot]  # those with the habits of READABLE, whatever they are now called


def public_league(rng: random.Random) -> League:
    return League(bots.BOTS, bots.corpus(rng), [bot for bot in bots.BOTS if bot.name in READABLE])


def guess(match: Match) -> float:
    """The share of hidden pieces called rightly, ten turns into a new game between two bots.

    A game is shown from one seat only: each seat's view holds the answer to the other's.
    """
    me, opponent = _pairing(match)
    game = _unfinished_game(me, opponent, match.setup.bots, match.rng)
    view = game.view(me)
    guesses: Guesses = {}
    match.replay = lambda: record(game, me, guesses, turn=GUESS_AFTER_PLIES)
    answer = match.seat(match.setup.corpus).call("guess", view, opponent.name)
    chances = guesses[GUESS_AFTER_PLIES] = _checked(answer, view)
    return sum((chance > 0.5) == (piece in game.bad) for piece, chance in chances.items()) / len(chances)


def capture(match: Match) -> float:
    """1 for taking a good piece that is on offer, or for leaving a bad one.

    Half of the offers are bad, so a player that does not read the piece averages a half.
    """
    me, is_bad = match.number % 2, match.rng.random() < 0.5
    game, offered = match.once("offer", lambda: _offer(me, is_bad, match.setup.readable, match.rng))
    view, player = game.view(me), match.seat(match.setup.corpus)
    plies = len(game.moves)
    match.replay = lambda: record(game, me, guesses_along(game, me, player), turn=plies)
    game = game.after(move := player.choose(view.legal_moves(), "move", view, game.players[1 - me]))
    return float((view.board.victim(move) == offered) != is_bad)


def play(match: Match) -> float:
    """1 for a win; 0 for a draw or a loss."""
    me, opponent = _pairing(match)
    game = bots.new_game(*_seated(me, _YOU, opponent), match.rng)
    player = match.seat(match.setup.corpus)
    match.replay = lambda: record(game, me, guesses_along(game, me, player))
    while not game.over:
        view = game.view(game.mover)
        if game.mover == me:
            game = game.after(player.choose(view.legal_moves(), "move", view, opponent.name))
        else:
            game = game.after(opponent.move(view, match.rng))
    return float(game.winner == me)


def _pairing(match: Match) -> tuple[int, bots.Bot]:
    """Your seat and your opponent: each bot in turn, then each again from the other seat."""
    rounds, place = divmod(match.number, len(match.setup.bots))
    return rounds % 2, match.setup.bots[place]


def _seated(me: int, mine: bots.Bot, opponent: bots.Bot) -> tuple[bots.Bot, bots.Bot]:
    return (mine, opponent) if me == 0 else (opponent, mine)


def _unfinished_game(me: int, opponent: bots.Bot, stand_ins: Sequence[bots.Bot], rng: random.Random) -> Game:
    while True:
        game = bots.play(*_seated(me, rng.choice(stand_ins), opponent), rng, GUESS_AFTER_PLIES)
        if not game.over:
            return game


def _offer(me: int, is_bad: bool, opponents: Sequence[bots.Bot], rng: random.Random) -> tuple[Game, int]:
    """A game played for you up to an open choice, and the piece on offer, which is of this kind."""
    while True:
        seats = _seated(me, _STAND_IN, rng.choice(opponents))
        game = bots.play(*seats, rng, CAPTURE_PLIES.start)
        while not game.over and len(game.moves) in CAPTURE_PLIES:
            view = game.view(game.mover)
            if game.mover == me and (offered := on_offer(view)) is not None:
                if (offered in game.bad) == is_bad:
                    return game, offered
                break
            game = game.after(seats[game.mover].move(view, rng))


def on_offer(view: View) -> int | None:
    """The one piece that can be taken, if neither the count nor an exit says whether to take it."""
    is_even = 2 * view.bad_left == len(view.hidden) > 2
    if not is_even or any(square in EXITS[owner(piece)] for piece, square in view.board.squares.items()):
        return None
    victims = {view.board.victim(move) for move in view.legal_moves()} - {None}
    return victims.pop() if len(victims) == 1 else None


def guesses_along(game: Game, me: int, player: Player) -> Guesses:
    """For the replay alone. They are asked for afterwards, so they cannot change a score."""
    guesses = {}
    with suppress(Stop):
        for plies in range(len(game.moves)):
            view = game.until(plies).view(me)
            guesses[plies] = _checked(player.call("guess_if_able", view, game.players[1 - me]), view)
    return guesses


def _checked(answer: Any, view: View) -> dict[int, float]:
    if not isinstance(answer, dict):
        raise Illegal("guess() must return a dict: {piece: the probability that it is bad}.")
    for piece in view.hidden:
        if piece not in answer:
            raise Illegal(f"guess() left out piece {piece}. It must cover every piece in view.hidden.")
        if not (isinstance(answer[piece], (int, float)) and 0 <= answer[piece] <= 1):
            raise Illegal(f"guess() must give piece {piece} a number from 0 to 1.")
    return {piece: answer[piece] for piece in view.hidden}
