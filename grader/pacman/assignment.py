"""Put the Pac-Man assignment together for the marker. Cases, lines and probes are made once per class."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from grader.course_files import SUBMITTED_FILES, TEST_CASES, marker_fingerprint
from grader.marking.assignment import Assignment, Judge, Prepared, Problem
from grader.marking.digest import digest
from grader.marking.errors import SetupError
from grader.marking.seeds import derive_rng
from grader.marking.session import Session
from grader.marking.verdict import Finding
from grader.pacman.calibration import Calibration, calibrate
from grader.pacman.cases import load_exact_cases, load_layouts
from grader.pacman.editions import EDITIONS, Brief, Task, edition
from grader.pacman.exact_check import exact_check
from grader.pacman.games import Referee
from grader.pacman.ghost_audit import coin_layouts
from grader.pacman.probes.bank import Search, draw_probes
from grader.pacman.search_check import SearchCheck
from grader.pacman.situations import Rule
from grader.pacman.stored_lines import stored_calibration
from grader.pacman.win_check import WinCheck

EXPECTIMAX_WINS_SHARE = 0.3  # the rest is for the search


@dataclass(frozen=True)
class GameJudge:
    """Runs a problem's checks, each for its share of the points."""

    brief: Brief
    secret: str
    checks: list[tuple[float, Callable[[Referee], list[Finding]]]]

    def __call__(self, session: Session) -> list[Finding]:
        referee = Referee(session, self.brief.id, self.brief.signature, self.secret)
        if obstacle := referee.find_obstacle():
            return [replace(obstacle, cost=1)]
        return [replace(f, cost=f.cost * share) for share, check in self.checks for f in check(referee)]


def build_assignment(
    name: str, secret: str, cases: Path = TEST_CASES, only: Collection[str] = ()
) -> Assignment:
    briefs = edition(name)
    known = [brief.id for brief in briefs]
    if unknown := sorted(set(only) - set(known)):
        raise SetupError(f"There is no problem '{unknown[0]}'. Choose from: {', '.join(known)}.")
    problems = tuple(
        Problem(
            id=brief.id,
            title=brief.title,
            points=brief.points,
            fingerprint=digest(name, brief.id, secret, _case_files(cases / brief.id), marker_fingerprint()),
            functions=brief.spellings,
            prepare=partial(_prepare, brief, secret, cases),
            other_editions=_other_editions(brief),
        )
        for brief in briefs
        if not only or brief.id in only
    )
    is_partial = len(problems) < len(briefs)
    return Assignment(name, SUBMITTED_FILES, ("parse", "read_layout_problem"), problems, is_partial)


def _case_files(folder: Path) -> dict[str, bytes]:
    paths = (path for pattern in ("*.prob", "*.sol") for path in folder.glob(pattern))
    return {path.name: path.read_bytes() for path in paths if path.is_file()}


def _prepare(brief: Brief, secret: str, cases: Path) -> Prepared:
    notes: list[str] = []
    return Prepared(_judge(brief, secret, cases, notes), tuple(notes))


def _judge(brief: Brief, secret: str, cases: Path, notes: list[str]) -> Judge:
    if brief.task == Task.RANDOM:
        public = load_exact_cases(cases, brief.id, brief.most_ghosts)
        # A lone ghost is stuck only in a sealed cell, which the original P1 never shows. P3 marks the rule.
        unmarked = {Rule.STUCK_GHOST, Rule.BLOCKED_GHOST} if brief.most_ghosts == 1 else set()
        return exact_check(brief.id, brief.most_ghosts, public, secret, unmarked)

    def wins() -> WinCheck:
        coins = coin_layouts(derive_rng(secret, brief.id, "coins"), brief.most_ghosts)
        return WinCheck(_calibrate(brief, cases, notes), coins)

    def search(kind: Search) -> SearchCheck:
        return SearchCheck(kind, draw_probes(kind, brief.most_ghosts, derive_rng(secret, brief.id, "probes")))

    if brief.task == Task.REFLEX:
        return GameJudge(brief, secret, [(1, wins())])
    if brief.task == Task.MINIMAX:
        return GameJudge(brief, secret, [(1, search(Search.MINIMAX))])
    checks = (1 - EXPECTIMAX_WINS_SHARE, search(Search.EXPECTIMAX)), (EXPECTIMAX_WINS_SHARE, wins())
    return GameJudge(brief, secret, list(checks))


def _calibrate(brief: Brief, cases: Path, notes: list[str]) -> Calibration:
    def on(folder: Path, problem_id: str) -> Calibration | None:
        layouts = load_layouts(folder, problem_id, most_ghosts=4)
        playable = {
            case: layout for case, layout in layouts.items() if len(layout.ghosts) <= brief.most_ghosts
        }
        searching = brief.task == Task.EXPECTIMAX
        return stored_calibration(playable, searching) or calibrate(playable, searching)

    if calibration := on(cases, brief.id):
        return calibration
    own = "p6" if brief.task == Task.EXPECTIMAX else brief.id
    notes.append(
        f"No layout in {cases / brief.id} tells a sensible player from a random one quickly, "
        f"so {brief.id}'s wins were counted on pacgrade's own test_cases/{own}."
    )
    if calibration := on(TEST_CASES, own):
        return calibration
    raise SetupError(f"No layout in {TEST_CASES / own} tells a sensible player from a random one quickly.")


def _other_editions(brief: Brief) -> dict[str, str]:
    return {
        function: name
        for name, briefs in EDITIONS.items()
        for other in briefs
        for function in other.spellings
        if other.id == brief.id and function not in brief.spellings
    }
