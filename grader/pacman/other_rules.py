"""Recognise work that was written for the classic rules, when the course has a variant."""

from dataclasses import replace

from grader.marking.marks.editions import OTHER_RULES
from grader.pacman.game.rules import replay, transcript
from grader.student.core.finding import Finding
from grader.student.core.link import Allowance
from grader.student.pacman.checks.referee import Referee
from grader.student.pacman.layout import layout_of
from grader.student.pacman.outcome import Outcome
from grader.student.pacman.variant import CLASSIC

# Pac-Man has one move on each, which wins on the first and loses on the second. So every score is shown.
_BOARDS = (layout_of(["%%%%%%%", "%P.% W%", "%%%%%%%"], 1), layout_of(["%%%%%%", "%PW .%", "%%%%%%"], 1))
_SECONDS = 2
_LEAST_LOSS = 0.25  # code that does better than this is written for the variant, whatever else it can play


def with_other_rules(findings: list[Finding], referee: Referee) -> list[Finding]:
    """Add a question if the code plays the classic game, but not the variant. That takes no points."""
    lost = sum(finding.cost for finding in findings)
    if referee.variant == CLASSIC or lost < _LEAST_LOSS or not _prefers_classic(referee):
        return findings
    seen = (
        "This code plays the game of another term, and not this one's. "
        "The handout has this term's symbols, moves, scores and wording."
    )
    question = "Was it written from an old handout, or taken from elsewhere?"
    finding = Finding(OTHER_RULES, seen, question=question, title="Written for the classic rules")
    return [replace(finding, cost=1)] if lost > 0.999 else [finding, *findings]


def _prefers_classic(referee: Referee) -> bool:
    for board in _BOARDS:
        classic, own = (
            _fit(referee.play(Allowance(referee.link), layout, 1, "rules", _SECONDS))
            for layout in (board, board.under(referee.variant))
        )
        if classic != own:
            return classic > own
    return False


def _fit(game: Outcome) -> int:
    """0 if the game cannot be replayed, 1 if its moves are legal, 2 if its whole transcript is right."""
    if game.is_spoiled or not game.moves:
        return 0
    return 1 + (game.transcript == transcript(game.layout, replay(game.layout, game.moves)))
