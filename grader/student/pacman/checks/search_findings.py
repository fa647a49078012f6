"""Put what was found in a search into words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from grader.student.core.answer import place_in
from grader.student.core.finding import Finding, Part, Place, picture, words
from grader.student.pacman.audit import faults
from grader.student.pacman.audit.calls import Line
from grader.student.pacman.audit.faults import Fault, Kind
from grader.student.pacman.checks.probes import Result, Search, Trial
from grader.student.pacman.checks.referee import BREAK_CIRCLES, report_troubles, with_layout
from grader.student.pacman.moves import check_moves, name_of, spell_rounds
from grader.student.pacman.outcome import Outcome

_MOST_OTHER_LINES = 2
_MOST_ROUNDS_SHOWN = 8
_END_CIRCLES = Part(
    "remedy",
    "Minimax players often go round in circles. So end the game as a draw when a position repeats: "
    "the same cells, the same food and the same player to move.",
)
_IS_IT_A_SEARCH = "Is this a faulty search, or a rule of thumb that is dressed as one?"


def tally(search: Search, is_read: bool, located: int, trials: Sequence[Trial]) -> tuple[Finding, str]:
    """What was run, as a finding and as a summary."""
    counts = Counter(trial.result for trial in trials)
    found = f"{located or 'no'} fault{'s' * (located != 1)}"
    seen = f"We followed your {search} step by step, and found {found} in it. " if is_read else ""
    seen += f"Your code played {len(trials)} small positions: {counts[Result.RIGHT]} right"
    seen += f", {counts[Result.WRONG]} wrong" if counts[Result.WRONG] else ""
    seen += f", {counts[Result.SPOILED]} with an error or a broken rule" if counts[Result.SPOILED] else ""
    seen += f", {counts[Result.NOT_CHECKED]} with no move in time" if counts[Result.NOT_CHECKED] else ""
    summary = f"{found} in the search; " if is_read else ""
    summary += f"{counts[Result.RIGHT]} of {len(trials)} positions right"
    return Finding("search-read" if is_read else "search-probes", f"{seen}.", title="Your search"), summary


def located(fault: Fault, files: Mapping[str, bytes], module: str) -> Finding:
    """The board, the line of play in which the fault shows, and the line of code to change."""
    tree, node, kind = fault.tree, fault.node, fault.kind
    certain, places = (_places([*fault.lines[:1], *more], files) for more in (fault.twins, fault.lines))
    details = [picture(tree.draw(tree.root))]
    if steps := [step for each in node.line for step in each.steps]:
        count = len(tree.layout.actors)
        rounds = [tree.spell(steps[start : start + count]) for start in range(0, len(steps), count)]
        lines = [f"{number}. {text}" for number, text in enumerate(rounds[:_MOST_ROUNDS_SHOWN], 1)]
        details += [words("Your search tries these moves:"), picture("\n".join(lines))]
        details += [words("The board is then:"), picture(tree.draw(node))]
    details += [
        words(fault.seen),
        *(place.part for place in certain[:1]),
        Part("remedy", fault.remedy or kind.remedy),
    ]
    if len(certain) > 1:
        details += [words("One change is not enough. Make a change here too:")]
        details += [place.part for place in certain[1:]]
    if others := [place for place in places if place not in certain][:_MOST_OTHER_LINES]:
        details += [words("Check here too, though it may be right:"), *(place.part for place in others)]
    if tree.name:
        details.append(Part("command", f"python -m grader tree {module} {tree.name} --k {tree.k}"))
    seen = f"With k = {tree.k}, it is the turn of {tree.actor_name(tree.root.position.mover)} on this board:"
    return Finding(kind.code, seen, 0, tuple(details), next(iter(places), None), title=kind.title)


def _places(lines: Sequence[Line], files: Mapping[str, bytes]) -> list[Place]:
    return list(dict.fromkeys(filter(None, (place_in(list(line), files) for line in lines))))


def wrong_move(kind: Kind, trial: Trial) -> Finding:
    """The board, what the move leads to, and what the best one does."""
    assert trial.decision and trial.wrong_move and trial.game
    (before, (best, *_)), played = trial.decision, trial.wrong_move
    layout, k = trial.probe.layout, trial.probe.k
    mover = name_of(layout.actors[len(before)], layout.variant)
    seen = f"With k = {k}, on this board, {mover} moved {played.move}:"
    why = f"Look {k} rounds ahead. " if k > 1 else "Look 1 round ahead. "
    why += " ".join(f"After {each.move}, {each.outcome}." for each in (played, best))
    details = [picture(check_moves(layout, before).draw(layout)), words(why)]
    if line := played.line or best.line:
        details += [words("For example:"), picture("\n".join(spell_rounds(layout, [*before, *line])))]
    if kind == faults.NO_SEARCH:
        details.append(Part("cause", "your code does not search. It does the same work for every k."))
    details += [Part("remedy", kind.remedy), *trial.game.again]
    return Finding(kind.code, seen, details=tuple(details), title=kind.title)


def same_work() -> Finding:
    kind, seen = faults.K_IGNORED, "Your code does just the same work with k = 2 and with k = 4."
    return Finding(kind.code, seen, details=(Part("remedy", kind.remedy),), title=kind.title)


def in_doubt(finding: Finding) -> Finding:
    return replace(finding, question=_IS_IT_A_SEARCH)


def troubles(games: Sequence[Outcome]) -> list[Finding]:
    """One finding for each kind of breakdown, and for each line that crashes."""
    by_place: dict[object, list[Outcome]] = {}
    for game in (game for game in games if game.is_spoiled):
        by_place.setdefault(game.trouble and game.trouble.place, []).append(game)
    return [
        each
        for some in by_place.values()
        for each in report_troubles(some, len(games), "that tested your search")
    ]


def without_game(found: Sequence[Finding], cost: float, is_read: bool, search: Search) -> list[Finding]:
    """Charge the breakdowns that left no game to judge. A search that was read is still worth something."""
    findings = [replace(each, cost=cost / len(found)) for each in found]
    if not is_read:
        return findings
    first = min(findings, key=lambda finding: bool(finding.place))
    note = "We found your search, but no moves that it chose. So the search earns a third of its points."
    question = "The search is real, but it plays no game that can be followed. Is a third of its worth fair?"
    advice = [_END_CIRCLES] if search == Search.MINIMAX else []
    told = replace(first.adding(words(note), *advice), question=question)
    if first.code == "not-written":
        told = replace(told, code="could-not-verify", seen="Your function returns no transcript.")
    return [told, *(each for each in findings if each is not first)]


def not_checked(trials: Sequence[Trial], were_stopped: bool, held_back: float) -> Finding:
    seen = "Too many games ran out of time, so we could not check all of your search."
    seen += "" if held_back else " You lost no points for this."
    finding = Finding(
        "search-not-checked", seen, held_back, question="Is the search right?", held_back=held_back > 0
    )
    for game in (trial.game for trial in trials if trial.result == Result.NOT_CHECKED):
        if game and game.trouble:
            # The rules let only minimax end a game at a repeat.
            remedy = _END_CIRCLES if trials[0].probe.search == Search.MINIMAX else BREAK_CIRCLES
            finding = with_layout(finding.adding(*game.trouble.parts), game.layout)
            return finding.adding(*([] if were_stopped else [remedy]), *game.again)
    return finding
