"""`python -m grader show`: play a case, a position or a game again, and say what went wrong."""

from __future__ import annotations

import argparse
import re
from collections.abc import Sequence

from grader.student.core.finding import Finding, Part, as_text, picture, words
from grader.student.core.link import Allowance
from grader.student.core.plan import ProblemPlan
from grader.student.home.kit import UsageError
from grader.student.pacman.checks.exact import EXAMPLE, ExactCase, ExactCheck
from grader.student.pacman.checks.lines import LineCheck
from grader.student.pacman.checks.probes import DecisionPoint, Prober, Result, Trial
from grader.student.pacman.checks.referee import SHORT, SHORT_GAMES, Check, Referee, explain_trouble
from grader.student.pacman.checks.search import ROUNDS_PLAYED_ON
from grader.student.pacman.checks.wins import GAME, WinCheck
from grader.student.pacman.diagnosis.next_steps import with_remedy
from grader.student.pacman.diagnosis.weak_play import sightings, with_sighting
from grader.student.pacman.difference import side_by_side
from grader.student.pacman.layout import Layout
from grader.student.pacman.moves import draw_line
from grader.student.pacman.outcome import Ending, Outcome
from grader.student.pacman.replay import record
from grader.student.tutor import positions
from grader.student.tutor.ladder import LadderCheck
from grader.student.tutor.plan import with_public_cases
from grader.student.watch.command import show_scene

_COLUMNS = 80
_LAST_TURNS = 5
_ROUNDS_OF_ENDLESS_GAME = 50
_LONGEST_REPLAY = 500  # turns, where the boards have to be drawn from the moves


def main(argv: list[str]) -> int:
    description = "Play a case, a position or a game again, and say what went wrong."
    names = f"what your feedback printed, such as 3, 2.1 or {GAME}7; leave it out for a list"
    parser = positions.position_parser("show", description, names)
    parser.add_argument("--seed", type=_seed, help="from your feedback, to repeat a game of the marking")
    options = parser.parse_args(argv)
    with positions.students_code(options) as (problem, referee):
        referee.seed, name = options.seed, (options.name or "").lower()
        checks = with_public_cases(problem, options.folder or "", referee.variant)
        for check in checks if name else ():
            if (status := _show(problem, check, referee, name, options.page)) is not None:
                return status
    listing = "\n".join([f"For {problem.id}, name one of these:", *filter(None, map(_names, checks))])
    if options.name:
        raise UsageError(f"There is no {options.name!r}. {listing}")
    print(listing)
    return 0


def _seed(text: str) -> int:
    if not re.fullmatch("[0-9a-f]{1,32}", text):
        raise argparse.ArgumentTypeError("copy the seed from your feedback")
    return int(text, 16)


def _names(check: Check) -> str:
    if isinstance(check, ExactCheck):
        public = ", ".join(map(str, check.public))
        return f"  {public}: the public cases\n  {EXAMPLE}1 to {EXAMPLE}{len(check.examples)}: small cases"
    if isinstance(check, WinCheck):
        return f"  {f'{GAME}1 and on':14}the games in which wins are counted"
    return positions.list_positions(check) if isinstance(check, LadderCheck) else ""


def _show(problem: ProblemPlan, check: Check, referee: Referee, name: str, page: str | None) -> int | None:
    """Gives the exit status, or None if this check has nothing of that name."""
    prefix, number = (re.findall(r"^(.*?)0*([1-9][0-9]{0,5})$", name) or [("?", "0")])[0]
    if isinstance(check, ExactCheck):
        cases = {"": check.public, EXAMPLE: dict(enumerate(check.examples, 1))}.get(prefix, {})
        return _show_case(problem, check, referee, cases[int(number)], page) if int(number) in cases else None
    if isinstance(check, WinCheck) and prefix == GAME:
        return _show_game(
            f"{problem.id}, game {number}", *_counted_game(check, referee, int(number) - 1), page
        )
    if isinstance(check, LineCheck) and prefix == f"{check.name}.":
        game = check.play_game(referee, int(number) - 1)
        return _show_game(f"{problem.id}, {check.where}", game, game, page)
    if check.judges_moves and prefix == SHORT and int(number) in SHORT_GAMES:
        game = referee.play_short_game(int(number))
        return _show_game(f"{problem.id}, a short game", game, game, page)
    if isinstance(check, LadderCheck) and name[0].isdigit():
        return _show_position(problem, check, referee, name, page)
    return None


def _show_case(
    problem: ProblemPlan, check: ExactCheck, referee: Referee, case: ExactCase, page: str | None
) -> int:
    finding = check.try_alone(referee, case)
    print(
        case.layout.text, with_remedy(finding).message if finding else "Your transcript is right.", sep="\n"
    )
    if page and (recording := (finding and finding.replay) or record(case.expected, variant=referee.variant)):
        show_scene(recording, problem.id, page)
    return 1 if finding else 0


def _show_position(
    problem: ProblemPlan, check: LadderCheck, referee: Referee, name: str, page: str | None
) -> int:
    probe = positions.find_position(check, name)
    referee.find_log(check.most_ghosts)
    prober = Prober(referee, Allowance(referee.link))
    (trial,) = prober.first_moves([probe])
    game, decision = trial.game, trial.decision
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
        parts += explain_trouble(game).parts if game.trouble else [words("Your code did not make this move.")]
    parts.append(words(f"See what your search did: python -m grader tree {problem.id} {probe.name}"))
    print(title, as_text(parts), sep="\n")
    _offer_replay(title, probe.layout, moves, page)
    return 0 if trial.result == Result.RIGHT and not game.is_spoiled else 1


def _telling_line(trial: Trial, decision: DecisionPoint) -> tuple[tuple[str, ...], str]:
    """How the wrong move loses, or else how a better one wins."""
    assert trial.wrong_move
    played, best = trial.wrong_move, decision.prospects[0]
    if played.line:
        return (*decision.moves, *played.line), f"How {played.move} can lose:"
    return (*decision.moves, *best.line), f"How {best.move} could have gone:"


def _counted_game(check: WinCheck, referee: Referee, number: int) -> tuple[Outcome, Outcome]:
    """A game, and the one whose moves to show. One that ran out of time is played again and stopped."""
    game = check.play(referee, Allowance(referee.link), number)
    if game.ending == Ending.TIMED_OUT:
        referee.find_log(len(game.layout.ghosts))
        if referee.log:
            return game, check.play(referee, Allowance(referee.link), number, _ROUNDS_OF_ENDLESS_GAME)
    return game, game


def _show_game(title: str, game: Outcome, shown: Outcome, page: str | None) -> int:
    parts = [picture("\n".join(game.layout.rows))]
    if shown.moves:
        caption = "The last legal turns:" if shown is game else "We played it again, and stopped it here:"
        parts += [words(caption), *_strips(game.layout, shown.moves, max(0, len(shown.moves) - _LAST_TURNS))]
    if game.trouble:
        parts += with_remedy(explain_trouble(game)).parts
    else:
        parts.append(
            words(
                f"Pac-Man {'won' if game.ending == Ending.WON else 'was caught'} at turn {len(game.moves)}."
            )
        )
    for sighting in sightings(game) if game.ending == Ending.LOST else ():
        parts += with_sighting(Finding("win-rate", f"\n{sighting.weakness.title}."), sighting).parts
    parts += [part for advice in game.advice for part in advice.parts]
    print(title, as_text(parts), sep="\n")
    _offer_replay(title, game.layout, shown.moves, page, shown.transcript)
    return 1 if game.trouble else 0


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
