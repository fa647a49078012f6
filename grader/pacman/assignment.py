"""Put the Pac-Man assignment together for the marker. Cases, lines and probes are made once per class."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from grader.course_files import SUBMITTED_FILES, TEST_CASES, marker_fingerprint
from grader.marking.assignment import Assignment, Judge, MarkedProblem, PreparedJudge
from grader.marking.errors import SetupError
from grader.marking.sandbox.session import Session
from grader.pacman.calibration import Calibration, calibrate
from grader.pacman.cases import load_exact_cases, load_layouts
from grader.pacman.editions import EDITIONS, ProblemSpec, Task, edition
from grader.pacman.exact_check import exact_check
from grader.pacman.games import Referee
from grader.pacman.ghost_audit import coin_layouts
from grader.pacman.probes.bank import Search, draw_probes
from grader.pacman.search_check import SearchCheck
from grader.pacman.situations import Rule
from grader.pacman.stored_lines import stored_calibration
from grader.pacman.win_check import WinCheck
from grader.student.core.finding import Finding
from grader.student.core.hashing import derive_rng, digest

EXPECTIMAX_WINS_SHARE = 0.3  # the rest is for the search


@dataclass(frozen=True)
class GameJudge:
    """Runs a problem's checks, each for its share of the points."""

    spec: ProblemSpec
    secret: str
    checks: list[tuple[float, Callable[[Referee], list[Finding]]]]

    def __call__(self, session: Session) -> list[Finding]:
        referee = Referee(session, self.spec.id, self.spec.signature, self.secret)
        if obstacle := referee.find_obstacle():
            return [replace(obstacle, cost=1)]
        return [replace(f, cost=f.cost * share) for share, check in self.checks for f in check(referee)]


def build_assignment(
    name: str, secret: str, cases: Path = TEST_CASES, only: Collection[str] = ()
) -> Assignment:
    specs = edition(name)
    known = [spec.id for spec in specs]
    if unknown := sorted(set(only) - set(known)):
        raise SetupError(f"There is no problem '{unknown[0]}'. Choose from: {', '.join(known)}.")
    problems = tuple(
        MarkedProblem(
            id=spec.id,
            title=spec.title,
            points=spec.points,
            fingerprint=digest(name, spec.id, secret, _case_files(cases / spec.id), marker_fingerprint()),
            functions=spec.spellings,
            prepare=partial(_prepare, spec, secret, cases),
            other_editions=_other_editions(spec),
        )
        for spec in specs
        if not only or spec.id in only
    )
    is_partial = len(problems) < len(specs)
    return Assignment(name, SUBMITTED_FILES, ("parse", "read_layout_problem"), problems, is_partial)


def _case_files(folder: Path) -> dict[str, bytes]:
    paths = (path for pattern in ("*.prob", "*.sol") for path in folder.glob(pattern))
    return {path.name: path.read_bytes() for path in paths if path.is_file()}


def _prepare(spec: ProblemSpec, secret: str, cases: Path) -> PreparedJudge:
    notes: list[str] = []
    return PreparedJudge(_judge(spec, secret, cases, notes), tuple(notes))


def _judge(spec: ProblemSpec, secret: str, cases: Path, notes: list[str]) -> Judge:
    if spec.task == Task.RANDOM:
        public = load_exact_cases(cases, spec.id, spec.most_ghosts)
        # A lone ghost is stuck only in a sealed cell, which the original P1 never shows. P3 marks the rule.
        unmarked = {Rule.STUCK_GHOST, Rule.BLOCKED_GHOST} if spec.most_ghosts == 1 else set()
        return exact_check(spec.id, spec.most_ghosts, public, secret, unmarked)

    def wins() -> WinCheck:
        coins = coin_layouts(derive_rng(secret, spec.id, "coins"), spec.most_ghosts)
        return WinCheck(_calibrate(spec, cases, notes), coins)

    def search(kind: Search) -> SearchCheck:
        return SearchCheck(kind, draw_probes(kind, spec.most_ghosts, derive_rng(secret, spec.id, "probes")))

    if spec.task == Task.REFLEX:
        return GameJudge(spec, secret, [(1, wins())])
    if spec.task == Task.MINIMAX:
        return GameJudge(spec, secret, [(1, search(Search.MINIMAX))])
    checks = (1 - EXPECTIMAX_WINS_SHARE, search(Search.EXPECTIMAX)), (EXPECTIMAX_WINS_SHARE, wins())
    return GameJudge(spec, secret, list(checks))


def _calibrate(spec: ProblemSpec, cases: Path, notes: list[str]) -> Calibration:
    def on(folder: Path, problem_id: str) -> Calibration | None:
        layouts = load_layouts(folder, problem_id, most_ghosts=4)
        playable = {
            case: layout for case, layout in layouts.items() if len(layout.ghosts) <= spec.most_ghosts
        }
        searching = spec.task == Task.EXPECTIMAX
        return stored_calibration(playable, searching) or calibrate(playable, searching)

    if calibration := on(cases, spec.id):
        return calibration
    own = "p6" if spec.task == Task.EXPECTIMAX else spec.id
    notes.append(
        f"No layout in {cases / spec.id} tells a sensible player from a random one quickly, "
        f"so {spec.id}'s wins were counted on pacgrade's own test_cases/{own}."
    )
    if calibration := on(TEST_CASES, own):
        return calibration
    raise SetupError(f"No layout in {TEST_CASES / own} tells a sensible player from a random one quickly.")


def _other_editions(spec: ProblemSpec) -> dict[str, str]:
    return {
        function: name
        for name, specs in EDITIONS.items()
        for other in specs
        for function in other.spellings
        if other.id == spec.id and function not in spec.spellings
    }
