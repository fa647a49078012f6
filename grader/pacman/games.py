"""Have the student's code play a game, and find out from its moves what really happened."""

from collections import Counter
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from grader.marking.answer import Answer
from grader.marking.failures import describe_failure, describe_value
from grader.marking.seeds import derive_seed
from grader.marking.session import Allowance, Call, Session
from grader.marking.verdict import Finding
from grader.pacman.rules import Turn, replay, start, transcript
from grader.student.difference import first_difference
from grader.student.layout import Layout, layout_of
from grader.student.moves import MOVE_PATTERN, check_moves

_GAMES_PROOFREAD = 10
_LONGEST_PROOFREAD_TURNS = 500
_SECONDS_FOR_FIRST_GAME = 1
_ONE_MOVE_GAME = layout_of(["%%%%%%%", "%.P  W%", "%%%%%%%"])


class Ending(Enum):
    WON = auto()
    LOST = auto()
    CUT_SHORT = auto()  # legal as far as it goes: a draw, or the student's own move limit
    BROKE_RULE = auto()
    TIMED_OUT = auto()
    FAILED = auto()  # crashed, or returned nothing that can be replayed


@dataclass(frozen=True)
class Game:
    layout: Layout
    ending: Ending
    answer: Answer
    turns: list[Turn] = field(default_factory=list)  # the legal ones
    trouble: Finding | None = None


@dataclass(frozen=True)
class Signature:
    """What a problem's function takes after `problem`."""

    k: bool = False
    verbose: bool = False


class Referee:
    def __init__(self, session: Session, problem_id: str, signature: Signature, secret: str) -> None:
        self.session = session
        self._problem_id = problem_id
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
            number = int(self._problem_id[1:])
            call = Call(
                input_path=f"test_cases/{self._problem_id}/1.prob",
                input_text=layout.text,
                seed=derive_seed(self._secret, self._problem_id, layout.text, label),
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
                keep=MOVE_PATTERN,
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
        trouble = self.play(allowance, _ONE_MOVE_GAME, 1, "first", _SECONDS_FOR_FIRST_GAME).trouble
        return trouble if trouble and trouble.code == "not-written" else None

    def _examine(self, layout: Layout, answer: Answer) -> Game:
        if not answer.returned:
            ending = Ending.TIMED_OUT if answer.timed_out else Ending.FAILED
            return Game(layout, ending, answer, trouble=describe_failure(answer))
        text, claim = self._unpack(answer.value)
        checked = check_moves(layout, text or "")
        if not checked.moves and not checked.rule_break:
            return Game(layout, Ending.FAILED, answer, trouble=_no_moves(answer.value, text, claim))

        turns = list(replay(layout, checked.moves))
        last = turns[-1].after if turns else start(layout)
        if checked.rule_break:
            trouble = Finding("rule-broken", checked.rule_break.explain())
            return Game(layout, Ending.BROKE_RULE, answer, turns, trouble)
        if claim == "Pacman" and not checked.winner:
            message = f"Turn {len(turns)}: a win was reported with {len(last.food)} food left."
            message += " Food under a ghost still counts." * bool(last.food & set(last.ghosts))
            trouble = Finding("rule-broken", f"{message} The board after that turn:\n{last.draw()}")
            return Game(layout, Ending.BROKE_RULE, answer, turns, trouble)
        if not checked.winner:
            message = f"The moves stop at turn {len(turns)}, before the game is over. That is allowed."
            return Game(layout, Ending.CUT_SHORT, answer, turns, Finding("cut-short", message))
        self._advise(layout, turns, text or "", claim)
        return Game(layout, Ending.WON if checked.winner == "Pacman" else Ending.LOST, answer, turns)

    def _unpack(self, value: object) -> tuple[str | None, object]:
        """The transcript and the claimed winner, from anything near enough to that pair."""
        match value:
            case ["Pacman" | "Ghost" | "Draw" as claim, str(text)] if len(text) > len("Pacman"):
                pass
            case [str(text), claim]:
                return text, claim
            case [list(lines), claim, *_] if all(isinstance(line, str) for line in lines):
                text = "\n".join(lines)
            case [str(text), claim, _] | (str(text) as claim):
                pass
            case _:
                return None, None
        self.session.advise("return-value", "Return a pair: the transcript as one string, then the winner.")
        return text, claim

    def _advise(self, layout: Layout, turns: list[Turn], text: str, claim: object) -> None:
        winner = turns[-1].after.winner
        if claim != winner:
            said = repr(claim) if claim in ("", "Pacman", "Ghost", "Draw", None) else "something else"
            message = (
                f"In a game that the moves give to '{winner}', your function returned {said} as the winner."
            )
            self.session.advise("wrong-winner", f"{message} The moves are what count.")
        if self._proofread < _GAMES_PROOFREAD and 1 < len(turns) <= _LONGEST_PROOFREAD_TURNS:
            self._proofread += 1
            expected = transcript(layout, turns)
            if text != expected:
                difference = first_difference(expected, text).explain()
                message = "Your transcript strays from the format of problem 1. That costs nothing here.\n"
                self.session.advise("format-slip", message + difference)


def _no_moves(value: object, text: str | None, claim: object) -> Finding:
    if text is None:
        return Finding(
            "wrong-return", f"Your function returned {describe_value(value)}, not (transcript, winner)."
        )
    if not text and not claim:
        return Finding(
            "not-written", "This function isn't written yet: it returns no transcript and no winner."
        )
    message = "The result could not be verified: the transcript has no moves, such as `1: P moving E`."
    return Finding("could-not-verify", message, review=True)


def report_troubles(games: list[Game], played: int, consequence: str) -> list[Finding]:
    """One finding for each kind of trouble: how often it came up, and its shortest example."""
    troubled = sorted((game for game in games if game.trouble), key=lambda game: len(game.turns))
    counts = Counter(game.trouble.code for game in troubled if game.trouble)
    findings: dict[str, Finding] = {}
    for game in troubled:
        assert game.trouble
        code, message = game.trouble.code, game.trouble.message
        if game.ending in (Ending.TIMED_OUT, Ending.FAILED) and counts[code] < played:
            message += "\nOne layout on which this happened:\n" + "\n".join(game.layout.rows)
        heading = f"In {counts[code]} of {played} games, {consequence}:"
        findings.setdefault(code, replace(game.trouble, message=f"{heading}\n{message}"))
    return [findings[code] for code in sorted(findings)]
