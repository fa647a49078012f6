"""Geister's rules, its bots and their corpus."""

import pickle
import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labs.geister.game.board import PIECES, START, Move, board_with, owner
from labs.geister.game.bots import BOTS, HUNTER, RANDOM, Bot, Habits, corpus, play
from labs.geister.game.notation import draw, read_moves, write_moves
from labs.geister.game.rules import MOST_PLIES, Game
from labs.geister.pictures import frame
from labs.geister.private.bots import HABIT_CHANGE, altered_bots

quick = settings(max_examples=25, derandomize=True, deadline=None)
games = st.builds(play, st.sampled_from(BOTS), st.sampled_from(BOTS), st.integers().map(random.Random))


def position(*rows):
    """Player 0, in capitals, is to move. G and g are good; B and b are bad."""
    numbers = {"G": [0, 1, 2, 3], "B": [4, 5, 6, 7], "g": [8, 9, 10, 11], "b": [12, 13, 14, 15]}
    squares = {
        numbers[mark].pop(0): (row, column)
        for row, line in enumerate(rows)
        for column, mark in enumerate(line)
        if mark != "."
    }
    return Game(("a", "b"), frozenset([4, 5, 6, 7, 12, 13, 14, 15]), board=board_with(squares))


def test_pieces_are_numbered_from_their_owners_left_home_row_first():
    assert draw(START).splitlines() == [
        "  . 11 10  9  8  .",
        "  . 15 14 13 12  .",
        "  .  .  .  .  .  .",
        "  .  .  .  .  .  .",
        "  .  4  5  6  7  .",
        "  .  0  1  2  3  .",
    ]


def test_a_piece_may_land_on_an_enemy_but_not_on_a_friend_or_off_the_side():
    game = position("...gb.", "g.....", "GB....")
    assert write_moves(game.view(0).legal_moves()) == "0N 0S 4E 4N 4S"


def test_a_capture_reveals_the_victim_and_not_the_captor():
    game = position(".gb...", "b.....", "GB....").after(Move(0, "N"))
    assert game.view(0).is_bad[13] and game.view(0).bad_left == 1
    assert 0 not in game.view(1).is_bad
    assert not game.over


@pytest.mark.parametrize(("move", "winner"), [(Move(0, "N"), 0), (Move(4, "N"), 1)])
def test_taking_the_last_good_piece_wins_and_the_last_bad_one_loses(move, winner):
    assert position("......", ".gb...", ".GB...").after(move).winner == winner


def test_leaving_takes_a_move_of_its_own():
    game = position(".G..gb", "B.....").after(Move(0, "W"))
    assert not game.over
    assert game.after_all([Move(8, "S"), Move(0, "N")]).winner == 0


def test_a_piece_that_escapes_is_not_shown_as_taken():
    game = Game(("a", "b"), frozenset([0, 1, 2, 3, 12, 13, 14, 15]))
    game = game.after_all(read_moves("4N 12S 4N 12N 4N 12S 4W 12N 4N 12S 4N"))
    assert game.winner == 0 and 4 not in game.board.squares
    assert frame(game.view(0), {}, "").status == {"You took": "0 good, 1 bad", "They took": "0 good, 0 bad"}
    assert frame(game.view(1), {}, "").status == {"You took": "0 good, 0 bad", "They took": "0 good, 1 bad"}


def test_only_a_good_piece_leaves_and_only_by_a_far_corner():
    game = position("B.G..g", "......", "......", "......", "......", "G....b")
    assert game.view(0).leaving_moves() == game.view(1).leaving_moves() == []
    game = position("B....G", "......", "......", "......", "......", "g....b")
    assert (game.view(0).leaving_moves(), game.view(1).leaving_moves()) == ([(0, "N")], [(8, "S")])


def test_a_hundred_plies_are_a_draw():
    moves = read_moves("4N 12S 4S 12N " * 25)
    game = Game(("a", "b"), position().bad).after_all(moves)
    assert (game.over, game.winner, game.until(99).over) == (True, None, False)


@quick
@given(games)
def test_bots_play_legal_games_that_can_be_replayed(whole):
    game = whole.until(0)
    assert [len(game.bad.intersection(pieces)) for pieces in PIECES] == [4, 4]
    for move in read_moves(write_moves(whole.moves)):
        assert not game.over and move in game.view(game.mover).legal_moves()
        game = game.after(move)
        assert game.board == board_with(game.board.squares)
    assert game == whole and game.over and len(game.moves) <= MOST_PLIES


@quick
@given(games, st.integers(0, 1), st.integers(0, 40), st.randoms(use_true_random=False))
def test_a_view_is_the_same_to_the_byte_whichever_hidden_pieces_are_bad(whole, me, plies, rng):
    game = whole.until(min(plies, len(whole.moves) - 1))
    view = game.view(me)
    other_bad = game.bad.difference(view.hidden).union(rng.sample(view.hidden, view.bad_left))
    other = Game(game.players, other_bad).after_all(game.moves)
    assert pickle.dumps(other.view(me)) == pickle.dumps(view)
    assert all(owner(piece) != me for piece in view.hidden)


class NoNoise:
    def random(self):
        return 0


MARKED = Bot("marked", good=Habits(0.1, 0.02, 0.003, 0.0004), bad=Habits(1, 2, 3, 4), bad_in_front=0)


def scores(*rows, bot=MARKED):
    scored = bot.scores(position(*rows).view(0), NoNoise())
    return {write_moves([move]): pytest.approx(score) for move, score in scored.items() if score}


def test_a_bot_scores_a_move_by_the_habits_of_the_pieces_kind():
    assert scores("......", "......", "g.....", ".Bb...", "....G.") == {
        "0N": 0.1,
        "4N": 1 + 2,  # forward, a threat
        "4W": 2,
        "4S": 3,  # an escape
        "4E": 4,  # a capture
    }


def test_a_bot_heads_for_a_safe_exit_and_guards_its_own_corners():
    rows = (".G..G.", ".....g", "......", "......", "......", "bB....")
    scored = scores(*rows)
    assert (scored["0W"], scored["1E"], scored["4W"]) == (0.1 + 10, 0.1 + 0.02, 4 + 20)
    assert scores(*rows, bot=RANDOM) == {}


@pytest.mark.parametrize("bot", [RANDOM, HUNTER])
def test_a_bot_leaves_if_it_can(bot):
    assert bot.move(position("Gg....", "Bb....").view(0), random.Random(0)) == (0, "N")


@pytest.mark.parametrize(("pull", "low", "high"), [(-1, 0.1, 0.3), (0, 0.45, 0.55), (1, 0.7, 0.9)])
def test_a_bot_puts_its_bad_pieces_in_the_row_that_it_likes(pull, low, high):
    bot, rng = RANDOM._replace(bad_in_front=pull), random.Random(0)
    in_front = [piece >= 12 for _ in range(200) for piece in bot.arrange(1, rng)]
    assert low < sum(in_front) / len(in_front) < high


def test_in_the_corpus_every_pair_meets_from_both_seats_and_a_seed_repeats_it():
    games = corpus(random.Random(1), games_per_pairing=2)
    meetings = Counter(game.players for game in games)
    assert len(meetings) == 8 * 7 and set(meetings.values()) == {1}
    assert games[:2] == corpus(random.Random(1), BOTS[:2], games_per_pairing=2)


@pytest.mark.parametrize("seed", range(5))
def test_each_private_bot_is_a_changed_copy_of_a_public_one_with_another_name(seed):
    def gap(one, other):
        return max(abs(a - b) for a, b in zip(one.good + one.bad, other.good + other.bad, strict=True))

    by_public_name = altered_bots(random.Random(seed))
    private = list(by_public_name.values())
    models = [next(model for model in BOTS if 0 < gap(bot, model) <= HABIT_CHANGE) for bot in private]
    assert [bot.name for bot in private] == [bot.name for bot in BOTS]
    assert sorted(models) == sorted(BOTS)
    assert [model.name for model in models] == list(by_public_name)
    assert all(bot.name != model.name for bot, model in zip(private, models, strict=True))
