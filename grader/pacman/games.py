"""Have the student's code play a game, and find out from its moves what really happened."""

from collections import Counter
from dataclasses import dataclass, field, replace

from grader.marking.answer import Answer
from grader.marking.failures import describe_failure
from grader.marking.sandbox.session import Allowance, Call, Session
from grader.pacman.rules import Turn, replay, transcript
from grader.student.core.finding import Finding
from grader.student.core.hashing import derive_seed
from grader.student.pacman.difference import first_difference
from grader.student.pacman.layout import Layout
from grader.student.pacman.outcome import ONE_MOVE_GAME, judge_game
from grader.student.pacman.outcome import Ending as Ending
from grader.student.pacman.replay import record

_GAMES_PROOFREAD = 10
_LONGEST_PROOFREAD_TURNS = 500
_SECONDS_FOR_FIRST_GAME = 1


@dataclass(frozen=True)
class Game:
    layout: Layout
    ending: Ending
    answer: Answer
    turns: list[Turn] = field(default_factory=list)  # the legal ones
    trouble: Finding | None = None
    transcript: str = ""  # kept for a game that broke a rule, so that feedback can replay it


@dataclass(frozen=True)
class Signature:
    """What a problem's function takes after `problem`."""

    k: bool = False
    verbose: bool = False


class Referee:
    def __init__(self, session: Session, problem_id: str, signature: Signature, secret: str) -> None:
        self.session = session
        self.problem_id = problem_id
        self._signature = signature
        self._secret = secret
        self._verbose: bool | None = None  # until it is known which gives a transcript
        self._proofread = 0

    def play(
        self,
        allowance: Allowance,
        layout: Layout,
        k: int,
        label: object,
        cpu_seconds: float,
        watch: bool = False,
    ) -> Game:
        """The same `label` and layout give the same random numbers."""

        def attempt(verbose: bool) -> Game:
            number = int(self.problem_id[1:])
            call = Call(
                input_path=f"test_cases/{self.problem_id}/1.prob",
                input_text=layout.text,
                seed=derive_seed(self._secret, self.problem_id, layout.text, label),
                cpu_seconds=cpu_seconds,
                arguments=(k,) * self._signature.k + (verbose,) * self._signature.verbose,
                deep_copy=True,
                globals={
                    "k": k,
                    "verbose": verbose,
                    "problem_id": number,
                    "test_case_id": 1,
                    "num_trials": 1,
                },
                keep=layout.variant.move_pattern,
                watch=watch,
            )
            return self._examine(layout, allowance.call(call))

        game = attempt(bool(self._verbose))
        if self._verbose is None and game.answer.returned:
            # Some code writes its transcript only when it is to be printed.
            retry = attempt(True) if game.ending == Ending.FAILED else game
            self._verbose = retry is not game and bool(retry.turns)
            return retry if self._verbose else game
        return game

    def find_obstacle(self) -> Finding | None:
        """Something that would spoil every game, so that it is said once: the function is still blank."""
        allowance = Allowance(self.session, _SECONDS_FOR_FIRST_GAME * 2)
        trouble = self.play(allowance, ONE_MOVE_GAME, 1, "first", _SECONDS_FOR_FIRST_GAME).trouble
        return trouble if trouble and trouble.code == "not-written" else None

    def _examine(self, layout: Layout, answer: Answer) -> Game:
        if not answer.returned:
            ending = Ending.TIMED_OUT if answer.timed_out else Ending.FAILED
            return Game(layout, ending, answer, trouble=describe_failure(answer))
        outcome = judge_game(layout, answer.value)
        turns = list(replay(layout, outcome.moves))
        for code, message in outcome.advice.items():
            self.session.advise(code, message)
        if outcome.trouble:
            code, message = outcome.trouble
            trouble = Finding(code, message, review=code == "could-not-verify")
            shown = outcome.transcript if outcome.ending == Ending.BROKE_RULE else ""
            return Game(layout, outcome.ending, answer, turns, trouble, shown)
        self._advise_on_format(layout, turns, outcome.transcript)
        return Game(layout, outcome.ending, answer, turns)

    def _advise_on_format(self, layout: Layout, turns: list[Turn], text: str) -> None:
        if self._proofread < _GAMES_PROOFREAD and 1 < len(turns) <= _LONGEST_PROOFREAD_TURNS:
            self._proofread += 1
            expected = transcript(layout, turns)
            if text != expected:
                difference = first_difference(expected, text).explain()
                message = "Your transcript strays from the format of problem 1. That costs nothing here.\n"
                self.session.advise("format-slip", message + difference)


def report_troubles(games: list[Game], played: int, consequence: str) -> list[Finding]:
    """One finding for each kind of trouble: how often it came up, and its shortest example."""
    troubled = sorted((game for game in games if game.trouble), key=lambda game: len(game.turns))
    counts = Counter(game.trouble.code for game in troubled if game.trouble)
    findings: dict[str, Finding] = {}
    for game in troubled:
        assert game.trouble
        code, message = game.trouble.code, game.trouble.message
        if code in findings:
            continue
        if game.ending in (Ending.TIMED_OUT, Ending.FAILED) and counts[code] < played:
            message += "\nOne layout on which this happened:\n" + "\n".join(game.layout.rows)
        heading = f"In {counts[code]} of {played} games, {consequence}:"
        recording = record(game.transcript, turn=len(game.turns) + 1) if game.transcript else None
        findings[code] = replace(game.trouble, message=f"{heading}\n{message}", replay=recording)
    return [findings[code] for code in sorted(findings)]
