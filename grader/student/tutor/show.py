"""`python -m grader show`: play a position or a game of `check` again, and say what was right."""

from __future__ import annotations

import re
from collections.abc import Sequence

from grader.student.core.finding import Part, as_text, picture, words
from grader.student.core.link import Allowance
from grader.student.core.plan import ProblemPlan
from grader.student.home.kit import UsageError
from grader.student.pacman.checks.probes import DecisionPoint, Prober, Result, Trial
from grader.student.pacman.checks.referee import Referee
from grader.student.pacman.checks.search import ROUNDS_PLAYED_ON
from grader.student.pacman.checks.wins import GAME, WinCheck
from grader.student.pacman.difference import side_by_side
from grader.student.pacman.layout import Layout
from grader.student.pacman.moves import draw_line
from grader.student.pacman.outcome import Ending, Outcome
from grader.student.pacman.replay import record
from grader.student.tutor import positions
from grader.student.tutor.ladder import LadderCheck
from grader.student.watch.command import show_scene

_COLUMNS = 80
_LAST_TURNS = 5
_ROUNDS_OF_ENDLESS_GAME = 50
_LONGEST_REPLAY = 500  # turns, where the boards have to be drawn from the moves


def main(argv: list[str]) -> int:
    description = "Play a position or a game of `check` again, and say what was right."
    names = f"what check printed, such as 2.1 or {GAME}7; leave it out for a list"
    options = positions.position_parser("show", description, names).parse_args(argv)
    with positions.students_code(options) as (problem, referee):
        ladder = next((check for check in problem.checks if isinstance(check, LadderCheck)), None)
        wins = next((check for check in problem.checks if isinstance(check, WinCheck)), None)
        number = re.fullmatch(rf"{GAME}0*([1-9][0-9]{{0,5}})", (options.name or "").lower())
        if wins and number:
            return _show_game(problem, wins, referee, int(number[1]), options.page)
        if ladder and options.name and not number:
            return _show_position(problem, ladder, referee, options.name, options.page)
    if not (ladder or wins):
        raise UsageError(f"{problem.id} has cases, not positions. Try: python -m grader watch {problem.id} 1")
    known = [positions.list_positions(ladder)] if ladder else []
    known += [f"  {f'{GAME}1 and on':14}the games in which wins are counted"] if wins else []
    listing = "\n".join([f"For {problem.id}, name one of these:", *known])
    if options.name:
        raise UsageError(f"There is no {options.name!r}. {listing}")
    print(listing)
    return 0


def _show_position(
    problem: ProblemPlan, check: LadderCheck, referee: Referee, name: str, page: str | None
) -> int:
    probe = positions.find_position(check, name)
    referee.find_log(check.most_ghosts)
    prober = Prober(referee, Allowance(referee.link))
    (trial,) = prober.first_moves([probe])
    game, decision = trial.game, positions.decision_in(trial)
    if probe in check.played_on:
        later = prober.run(probe, rounds=ROUNDS_PLAYED_ON).game
        game = later if later and later.is_spoiled else game
    assert game
    title, moves = positions.title_of(problem, probe), game.moves
    parts = positions.describe(trial, decision) if decision else [picture("\n".join(probe.layout.rows))]
    if decision and trial.result == Result.WRONG:
        moves, caption = _telling_line(trial, decision)
        parts += [words(caption), *_strips(probe.layout, moves, len(decision.moves))]
    if game.is_spoiled or trial.result == Result.NOT_CHECKED:
        parts += game.trouble.parts if game.trouble else [words("The move that is judged did not come.")]
    parts.append(words(f"See what your search did: python -m grader tree {problem.id} {probe.name}"))
    print(title, as_text(parts), sep="\n")
    _offer_replay(title, probe.layout, moves, page)
    return 0 if trial.result == Result.RIGHT and not game.is_spoiled else 1


def _telling_line(trial: Trial, decision: DecisionPoint) -> tuple[tuple[str, ...], str]:
    """How the wrong move loses, or else how a better one wins."""
    assert trial.wrong_move
    played = next(each for each in decision.prospects if each.move == trial.wrong_move.moves[-1])
    best = decision.prospects[0]
    if played.line:
        return (*decision.moves, *played.line), f"How {played.move} can lose:"
    return (*decision.moves, *best.line), f"How {best.move} could have gone:"


def _show_game(problem: ProblemPlan, check: WinCheck, referee: Referee, number: int, page: str | None) -> int:
    game = check.play(referee, Allowance(referee.link), number - 1)
    title = f"{problem.id}, game {number}"
    parts = [picture("\n".join(game.layout.rows))]
    shown, caption = game, "The last legal turns:"
    if game.ending == Ending.TIMED_OUT:  # it returned no moves, so it is played again and stopped
        referee.find_log(len(game.layout.ghosts))
        if referee.log:
            shown = check.play(referee, Allowance(referee.link), number - 1, _ROUNDS_OF_ENDLESS_GAME)
            caption = "Played again and stopped early, it had got this far:"
    if shown.moves:
        start = max(0, len(shown.moves) - _LAST_TURNS)
        parts += [words(caption), *_strips(game.layout, shown.moves, start)]
    parts += game.trouble.parts if game.trouble else [words(_ending(game))]
    parts += [part for advice in game.advice for part in advice.parts]
    print(title, as_text(parts), sep="\n")
    _offer_replay(title, game.layout, shown.moves, page, shown.transcript)
    return 1 if game.trouble else 0


def _ending(game: Outcome) -> str:
    return f"Pac-Man {'won' if game.ending == Ending.WON else 'was caught'} at turn {len(game.moves)}."


def _strips(layout: Layout, moves: Sequence[str], start: int) -> list[Part]:
    """The boards after each turn from `start` on, side by side."""
    boards = [[line, *board.split("\n")] for line, board in draw_line(layout, moves, start)]
    widest = max((len(row) for board in boards for row in board), default=0)
    across = max(1, _COLUMNS // (4 + widest))
    return [
        picture("\n".join(side_by_side(boards[at : at + across]))) for at in range(0, len(boards), across)
    ]


def _offer_replay(
    title: str, layout: Layout, moves: Sequence[str], page: str | None, transcript: str = ""
) -> None:
    """The student's own transcript is replayed if it has boards, and otherwise the moves."""
    if page is None:
        print("For a replay in your browser, add: --page replay.html")
        return
    recording = record(transcript, turn=len(moves), variant=layout.variant)
    if not recording:
        turns = ("\n".join(turn) for turn in draw_line(layout, moves[:_LONGEST_REPLAY]))
        recording = record("\n".join([*layout.rows, *turns]), variant=layout.variant)
    assert recording
    show_scene(recording, title, page)
