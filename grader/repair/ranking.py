"""Put the likeliest edits first, by where the code ran and crashed and by how the student usually writes."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from grader.repair import odds
from grader.repair.kinds import INDENTATION, NOTHING_THERE, SlipKind
from grader.repair.source import Candidate, Line, SourceFile
from grader.student.core.answer import Answer
from grader.student.core.finding import Place
from grader.student.core.syntax import in_utf8

_TOKEN = re.compile(rb"\w+|[-+*/<>=!]=|\S")
_CONTEXT_BYTES = 40
_LINES_ABOVE = 4
_NEAR_LINES = 15


@dataclass
class Clues:
    """What a few runs of the code showed."""

    failing: list[set[Line]] = field(default_factory=list)  # the lines that ran in each
    passing: list[set[Line]] = field(default_factory=list)
    crash: Answer | None = None
    suspects: Sequence[Place] = ()  # the lines that were seen to write a wrong answer, or to set its value


class Ranker:
    def __init__(self, files: Mapping[str, bytes], favoured: Mapping[SlipKind, float]) -> None:
        self._favoured = favoured
        self._phrases = Counter(
            phrase for text in files.values() for phrase in _phrases(in_utf8(text) or b"")
        )

    def rank(self, candidates: Iterable[Candidate], clues: Clues) -> list[tuple[float, Candidate]]:
        """Each edit that could change a failing run, with its odds, the best first."""
        suspicion: dict[SourceFile, dict[int, float]] = {}
        ranked = []
        for candidate in candidates:
            source = candidate.source
            if source not in suspicion:
                suspicion[source] = _suspicion(source, clues)
            numbers = [number for _, number in candidate.lines]
            if candidate.kind == INDENTATION:  # which may be why the lines never ran
                numbers += range(min(numbers) - _LINES_ABOVE, min(numbers))
            if weight := max(suspicion[source].get(number, 0) for number in numbers):
                weight *= candidate.prior * self._favoured.get(candidate.kind, 1)
                weight *= self._naturalness(candidate) * _fits(candidate, clues.crash)
                ranked.append((weight, candidate))
        best_of_each: dict[object, tuple[float, Candidate]] = {}
        for weight, candidate in sorted(ranked, key=lambda pair: -pair[0]):
            best_of_each.setdefault((candidate.source, candidate.patches), (weight, candidate))
        return list(best_of_each.values())

    def _naturalness(self, candidate: Candidate) -> float:
        """Above 1 if the edit turns a phrase that stands only here into one that is used elsewhere."""
        (start, end, new), text = candidate.patches[0], candidate.source.text
        head = text[max(0, start - _CONTEXT_BYTES) : start].rpartition(b"\n")[2]
        tail = text[end : end + _CONTEXT_BYTES].partition(b"\n")[0]
        before, after = (set(_phrases(head + middle + tail)) for middle in (text[start:end], new))
        lost = [self._phrases[phrase] > 1 for phrase in before - after]
        gained = [self._phrases[phrase] > 0 for phrase in after - before]
        return float(odds.USUAL_PHRASE ** (sum(gained) / max(1, len(gained)) - sum(lost) / max(1, len(lost))))


def _phrases(text: bytes) -> Iterator[Sequence[bytes]]:
    for line in text.split(b"\n"):
        tokens = _TOKEN.findall(line)
        yield from zip(tokens, tokens[1:], tokens[2:], strict=False)


def _fits(candidate: Candidate, crash: Answer | None) -> float:
    """A guard against nothing being there is worth a try only where that is what went wrong."""
    if candidate.kind != NOTHING_THERE:
        return 1
    is_here = crash and crash.place and (crash.place.file, crash.place.line) in candidate.lines
    is_of_nothing = crash and crash.error in ("ZeroDivisionError", "ValueError")
    return odds.FITS_THE_ERROR if is_here and is_of_nothing else 0


def _suspicion(source: SourceFile, clues: Clues) -> dict[int, float]:
    """For each line that may matter, how likely it is to hold the fault."""
    if source.error:
        return dict.fromkeys(range(1, len(source.lines) + 1), 1)
    suspicion: dict[int, float] = {}
    for statement in source.every(ast.stmt):
        body = getattr(statement, "body", None)
        last = max(body[0].lineno - 1, statement.lineno) if body else statement.end_lineno
        lines = {(source.name, number) for number in range(statement.lineno, last + 1)}
        failed, passed = (
            sum(not lines.isdisjoint(run) for run in runs) / max(1, len(runs))
            for runs in (clues.failing, clues.passing)
        )
        weight = failed**2 / (odds.RUNS_WHEN_RIGHT + passed if clues.passing else 1)
        suspicion |= {number: weight for _, number in lines}
    if clues.crash and clues.crash.place and clues.crash.place.file == source.name:
        for number, factor in _around_the_crash(source, clues.crash.place):
            suspicion[number] = suspicion.get(number, 0) * factor
    suspects = [place.line for place in clues.suspects if place.file == source.name]
    for number in suspicion:
        if any(0 <= line - number <= _LINES_ABOVE for line in suspects):
            suspicion[number] *= odds.BEHIND_THE_OUTPUT if number in suspects else odds.BESIDE_THAT_LINE
    return suspicion


def _around_the_crash(source: SourceFile, place: Place) -> Iterator[tuple[int, float]]:
    """The lines of the function that crashed, each with how much likelier that makes it."""
    yield place.line, odds.ON_THE_CRASH_LINE
    names = set(re.findall(rb"[A-Za-z_]\w*", place.source.encode()))
    around = [each for each in source.every(ast.FunctionDef) if each.lineno <= place.line <= each.end_lineno]
    numbers = range(around[-1].lineno, around[-1].end_lineno + 1) if around else ()
    for number in (number for number in numbers if number != place.line):
        shares_a_name = names.intersection(re.findall(rb"\w+", source.lines[number - 1]))
        is_near = shares_a_name and abs(number - place.line) < _NEAR_LINES
        yield number, odds.NEAR_THE_CRASH if is_near else odds.IN_THE_CRASHING_FUNCTION
