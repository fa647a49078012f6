"""`python -m grader show`: play a case, a position or a game again, and say what went wrong."""

from __future__ import annotations

import argparse
import re
from collections.abc import Iterator, Sequence

from grader.student.core.finding import Finding, Part, as_text, picture, words
from grader.student.core.link import Allowance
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
from grader.student.pacman.moves import check_moves, name_of
from grader.student.pacman.outcome import Ending, Outcome
from grader.student.pacman.replay import record
from grader.student.tutor.ladder import LadderCheck, step_of
from grader.student.tutor.plan import position_parser, students_code, with_public_cases
from grader.student.watch.command import show_scene

_COLUMNS = 80
_LAST_TURNS = 5
_ROUNDS_OF_ENDLESS_GAME = 50
_LONGEST_REPLAY = 500  # turns, where the boards have to be drawn from the moves


def main(argv: list[str]) -> int:
    description = "Play a case, a position or a game again, and say what went wrong."
    names = f"what your feedback printed, such as 3, 2.1 or {GAME}7; leave it out for a list"
    parser = position_parser("show", description, names)
    parser.add_argument("--seed", type=_seed, help="from your feedback, to repeat a game of the marking")
    options = parser.parse_args(argv)
    with students_code(options.problem, options.folder) as (problem, referee):
        referee.seed, name = options.seed, (options.name or "").lower()
        checks = with_public_cases(problem, options.folder or "", referee.variant)
        for check in checks if name else ():
            if (status := _show(check, referee, name, options.page)) is not None:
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
    return check.listing if isinstance(check, LadderCheck) else ""


def _show(check: Check, referee: Referee, name: str, page: str | None) -> int | None:
    """Gives the exit status, or None if this check has nothing of that name."""
    problem = referee.link.module
    prefix, number = (re.findall(r"^(.*?)0*([1-9][0-9]{0,5})$", name) or [("?", "0")])[0]
    if isinstance(check, ExactCheck):
        cases = {"": check.public, EXAMPLE: dict(enumerate(check.examples, 1))}.get(prefix, {})
        return _show_case(check, referee, cases[int(number)], page) if int(number) in cases else None
    if isinstance(check, WinCheck) and prefix == GAME:
        game, shown = _counted_game(check, referee, int(number) - 1)
        return _show_game(f"{problem}, game {number}", game, page, shown)
    if isinstance(check, LineCheck) and prefix == f"{check.name}.":
        return _show_game(f"{problem}, {check.where}", check.play_game(referee, int(number) - 1), page)
    if check.judges_moves and prefix == SHORT and int(number) in SHORT_GAMES:
        return _show_game(f"{problem}, a short game", referee.play_short_game(int(number)), page)
    if isinstance(check, LadderCheck) and name[0].isdigit():
        return _show_position(check, referee, name, page)
    return None


def _show_case(check: ExactCheck, referee: Referee, case: ExactCase, page: str | None) -> int:
    finding = check.try_alone(referee, case)
    print(case.layout.text)
    print(with_remedy(finding).message if finding else "Your transcript is right.")
    if page and (recording := (finding and finding.replay) or record(case.expected, variant=referee.variant)):
        show_scene(recording, referee.link.module, page)
    return 1 if finding else 0


def _show_position(check: LadderCheck, referee: Referee, name: str, page: str | None) -> int:
    problem, probe = referee.link.module, check.position(name)
    referee.find_log(check.most_ghosts)
    prober = Prober(referee, Allowance(referee.link))
    (trial,) = prober.first_moves([probe])
    game, decision = trial.game, trial.decision
    if probe in check.played_on:
        later = prober.run(probe, rounds=ROUNDS_PLAYED_ON).game
        game = later if later and later.is_spoiled else game
    assert game
    title, moves = f"{problem}, position {probe.name}: {step_of(probe)}, with k = {probe.k}", game.moves
    parts = _prospects(trial, decision) if decision else [picture("\n".join(probe.layout.rows))]
    if decision and (played := trial.wrong_move):
        shown = played if played.line else decision.prospects[0]
        moves = (*decision.moves, *shown.line)
        parts.append(words(f"How {shown.move} {'can lose' if played.line else 'could have gone'}:"))
        parts += _strips(probe.layout, moves, len(decision.moves))
    if game.is_spoiled or trial.result == Result.NOT_CHECKED:
        parts += explain_trouble(game).parts if game.trouble else [words("Your code did not make this move.")]
    parts.append(words(f"See what your search did: python -m grader tree {problem} {probe.name}"))
    print(title, as_text(parts), sep="\n")
    _offer_replay(title, probe.layout, moves, page)
    return 0 if trial.result == Result.RIGHT and not game.is_spoiled else 1


def _prospects(trial: Trial, decision: DecisionPoint) -> list[Part]:
    """The board, what each legal move leads to, and which the student's code played."""
    layout, turn = trial.probe.layout, len(decision.moves)
    actor = layout.actors[turn % len(layout.actors)]
    played = "".join(trial.game.moves[turn : turn + 1]) if trial.game else ""
    columns = [
        [f"{'>' if each.move == played else ' '} {actor} {each.move}" for each in decision.prospects],
        ["wrong" if each.is_wrong else "ok" for each in decision.prospects],
        [each.outcome for each in decision.prospects],
    ]
    verdicts = {Result.RIGHT: "which is right", Result.WRONG: "which is wrong"}
    mover = name_of(actor, layout.variant)
    verdict = f"{mover} moved {played}, {verdicts[trial.result]}." if trial.result in verdicts else ""
    rounds = f"{trial.probe.k} rounds" if trial.probe.k > 1 else "1 round"
    return [
        picture(check_moves(layout, decision.moves).draw(layout)),
        words(f"{verdict} Within {rounds}, each legal move leads to this:".lstrip()),
        picture("\n".join(side_by_side(columns))),
    ]


def _counted_game(check: WinCheck, referee: Referee, number: int) -> tuple[Outcome, Outcome]:
    """A game, and the one whose moves to show. One that ran out of time is played again and stopped."""
    game = check.play(referee, Allowance(referee.link), number)
    if game.ending == Ending.TIMED_OUT:
        referee.find_log(len(game.layout.ghosts))
        if referee.log:
            return game, check.play(referee, Allowance(referee.link), number, _ROUNDS_OF_ENDLESS_GAME)
    return game, game


def _show_game(title: str, game: Outcome, page: str | None, shown: Outcome | None = None) -> int:
    parts, shown = [picture("\n".join(game.layout.rows))], shown or game
    if shown.moves:
        caption = "The last legal turns:" if shown is game else "We played it again, and stopped it here:"
        parts += [words(caption), *_strips(game.layout, shown.moves, max(0, len(shown.moves) - _LAST_TURNS))]
    ending = f"Pac-Man {'won' if game.ending == Ending.WON else 'was caught'} at turn {len(game.moves)}."
    parts += with_remedy(explain_trouble(game)).parts if game.trouble else [words(ending)]
    for sighting in sightings(game) if game.ending == Ending.LOST else ():
        parts += with_sighting(Finding("win-rate", f"\n{sighting.weakness.title}."), sighting).parts
    parts += [part for advice in game.advice for part in advice.parts]
    print(title, as_text(parts), sep="\n")
    _offer_replay(title, game.layout, shown.moves, page, shown.transcript)
    return 1 if game.trouble else 0


def _turns(layout: Layout, moves: Sequence[str], start: int = 0) -> Iterator[str]:
    """The move line and the board of each turn from `start` on."""
    for turn in range(start, len(moves)):
        line = layout.variant.move_line(turn + 1, layout.actors[turn % len(layout.actors)], moves[turn])
        yield f"{line}\n{check_moves(layout, moves[: turn + 1]).draw(layout)}"


def _strips(layout: Layout, moves: Sequence[str], start: int) -> Iterator[Part]:
    """Those turns, side by side."""
    boards = [turn.split("\n") for turn in _turns(layout, moves, start)]
    across = max(1, _COLUMNS // (4 + max((len(row) for board in boards for row in board), default=0)))
    for first in range(0, len(boards), across):
        yield picture("\n".join(side_by_side(boards[first : first + across])))


def _offer_replay(title: str, layout: Layout, moves: Sequence[str], page: str | None, text: str = "") -> None:
    """The student's own transcript, `text`, is replayed if it has boards, and otherwise the moves."""
    if page is None:
        print("For a replay in your browser, add: --page replay.html")
        return
    drawn = "\n".join([*layout.rows, *_turns(layout, moves[:_LONGEST_REPLAY])])
    recording = record(text, turn=len(moves), variant=layout.variant) or record(drawn, variant=layout.variant)
    assert recording
    show_scene(recording, title, page)
