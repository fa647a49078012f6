"""The referee of a marked run. The test games, their ghosts and their seeds stay in the marker."""

from grader.student.lab import Game
from labs.arcade import State
from labs.fuzzy.replay import record_transcript
from labs.fuzzy.runs import play_run, run_score
from labs.fuzzy.solutions import p2
from labs.fuzzy.transcript import transcribe_again


def play(game: Game) -> float:
    player = game.seat()
    player.call("train")

    def show(state: State, training: bool) -> str:
        return "" if state.over else player.choose(state.legal_moves(), "move", state.to_data())

    games = list(play_run(show, p2.ghost_move, game.rng, training_games=0))
    game.replay = lambda: record_transcript(transcribe_again(games[-1], p2))
    return run_score(games)
