"""Recognise work that was written for the classic rules, or for another term's variant."""

from dataclasses import replace
from itertools import islice

from grader.marking.marks.editions import OTHER_RULES
from grader.pacman.game.rules import replay, transcript
from grader.pacman.variants import variants_hinted_at
from grader.student.core.finding import Finding, Part
from grader.student.core.link import Allowance
from grader.student.pacman.checks.referee import Referee
from grader.student.pacman.layout import layout_of
from grader.student.pacman.outcome import Outcome
from grader.student.pacman.variant import CLASSIC, Variant

# Pac-Man has one move on each, which wins on the first and loses on the second. So every score is shown.
_BOARDS = (layout_of(["%%%%%%%", "%P.% W%", "%%%%%%%"], 1), layout_of(["%%%%%%", "%PW .%", "%%%%%%"], 1))
_SECONDS = 2
_MOST_GUESSES = 8
_LEAST_LOSS = 0.25  # code that does better than this is written for the variant, whatever else it can play


def with_other_rules(findings: list[Finding], referee: Referee) -> list[Finding]:
    """Add a question if the code plays another term's game, but not this one's. That takes no points."""
    lost = sum(finding.cost for finding in findings)
    if lost < _LEAST_LOSS or not _prefers_another(referee):
        return findings
    seen = "This code plays the game with the symbols and words of another term."
    remedy = Part("remedy", "Use the symbols, moves, scores and words that are in this term's handout.")
    question = "Was it written from an old handout, or taken from elsewhere?"
    finding = Finding(OTHER_RULES, seen, 0, (remedy,), question=question, title="Written for another term")
    return [replace(finding, cost=1)] if lost > 0.999 else [finding, *findings]


def _prefers_another(referee: Referee) -> bool:
    link = referee.link
    source = b"\n".join(text for name, text in sorted(link.files.items()) if name.endswith(".py"))
    guesses = islice(variants_hinted_at(source.decode(errors="replace"), referee.variant), _MOST_GUESSES)
    advice = dict(link.advice)
    found = any(_prefers(other, referee) for other in (CLASSIC, *guesses) if other != referee.variant)
    link.advice = advice  # These games are no part of the problem, so advice on them would mislead.
    return found


def _prefers(variant: Variant, referee: Referee) -> bool:
    for board in _BOARDS:
        other, own = (
            _fit(referee.play(Allowance(referee.link), layout, 1, "rules", _SECONDS))
            for layout in (board.under(variant), board.under(referee.variant))
        )
        if other != own:
            return other > own
    return False


def _fit(game: Outcome) -> int:
    """0 if the game cannot be replayed, 1 if its moves are legal, 2 if its whole transcript is right."""
    if game.is_spoiled or not game.moves:
        return 0
    return 1 + (game.transcript == transcript(game.layout, replay(game.layout, game.moves)))
