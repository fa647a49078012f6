"""Put the Pac-Man assignment together for the marker. Cases, lines and probes are made once per class."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import Path

from grader.course_files import SUBMITTED_FILES, TEST_CASES, marker_fingerprint
from grader.marking.assignment import Assignment, MarkedProblem, PreparedJudge
from grader.marking.errors import SetupError
from grader.marking.jobs import call_again
from grader.pacman.calibration import Calibration, calibrate
from grader.pacman.cases import load_exact_cases, load_layouts, play_exact_case
from grader.pacman.checks import AuditedWinCheck, HiddenExactCheck
from grader.pacman.editions import ProblemSpec, Task, edition
from grader.pacman.ghost_audit import coin_layouts
from grader.pacman.hidden import example_cases, hidden_cases
from grader.pacman.probes.bank import Search, draw_probes
from grader.pacman.probes.solving import solved
from grader.pacman.situations import AVOIDABLE_RULES, Rule, rules_in_game
from grader.pacman.slips.mender import PacmanMender
from grader.pacman.stored_lines import stored_calibration
from grader.student.core.hashing import derive_rng, digest
from grader.student.pacman.checks.referee import Check
from grader.student.pacman.checks.search import SearchCheck
from grader.student.pacman.plan import PUBLIC_SECRET
from grader.student.pacman.variant import CLASSIC, Variant

READER = ("parse", "read_layout_problem")
EXPECTIMAX_WINS_SHARE = 0.3  # the rest is for the search


def build_assignment(
    name: str, secret: str, cases: Path = TEST_CASES, only: Collection[str] = (), variant: Variant = CLASSIC
) -> Assignment:
    """An edition, ready to mark. The files in `cases` are in the classic symbols, whatever the variant."""
    specs = edition(name)
    known = [spec.id for spec in specs]
    if unknown := sorted(set(only) - set(known)):
        raise SetupError(f"There is no problem '{unknown[0]}'. Choose from: {', '.join(known)}.")
    problems = tuple(
        MarkedProblem(
            id=spec.id,
            title=spec.title,
            points=spec.points,
            fingerprint=digest(
                name, spec.id, secret, variant, _case_files(cases / spec.id), marker_fingerprint()
            ),
            prepare=partial(_prepare, spec, variant, secret, cases),
            again=call_again,
        )
        for spec in specs
        if not only or spec.id in only
    )
    return Assignment(name, SUBMITTED_FILES, READER, problems, partial=len(problems) < len(specs))


def _case_files(folder: Path) -> dict[str, bytes]:
    paths = (path for pattern in ("*.prob", "*.sol") for path in folder.glob(pattern))
    return {path.name: path.read_bytes() for path in paths if path.is_file()}


def _prepare(spec: ProblemSpec, variant: Variant, secret: str, cases: Path) -> PreparedJudge:
    notes: list[str] = []

    def wins(share: float) -> Check:
        calibration = _calibrate(spec, cases, notes)
        arenas = [replace(arena, layout=arena.layout.under(variant)) for arena in calibration.arenas]
        coins = coin_layouts(derive_rng(secret, spec.id, "coins"), spec.most_ghosts)
        return AuditedWinCheck(share, arenas, calibration.test, [coin.under(variant) for coin in coins])

    def search(share: float, kind: Search) -> Check:
        rng = None if secret == PUBLIC_SECRET else derive_rng(secret, spec.id, "probes")
        probes = draw_probes(kind, spec.most_ghosts, rng)
        return SearchCheck(share, kind, [solved(probe, variant) for probe in probes])

    match spec.task:
        case Task.RANDOM:
            checks = [_exact_check(spec, variant, secret, cases)]
        case Task.REFLEX:
            checks = [wins(1)]
        case Task.MINIMAX:
            checks = [search(1, Search.MINIMAX)]
        case Task.EXPECTIMAX:
            checks = [search(1 - EXPECTIMAX_WINS_SHARE, Search.EXPECTIMAX), wins(EXPECTIMAX_WINS_SHARE)]
    return PreparedJudge(PacmanMender(spec, variant, secret, checks), tuple(notes))


def _exact_check(spec: ProblemSpec, variant: Variant, secret: str, cases: Path) -> Check:
    """Hidden cases test only the rules that a public case shows."""
    public = {
        number: play_exact_case(case.layout.under(variant), cases / spec.id / f"{number}.prob")
        for number, case in load_exact_cases(cases, spec.id, spec.most_ghosts).items()
    }
    rules = AVOIDABLE_RULES & {rule for case in public.values() for rule in rules_in_game(case.turns)}
    if spec.most_ghosts == 1:  # a lone ghost is stuck only in a sealed cell. P3 marks the rule
        rules -= {Rule.STUCK_GHOST, Rule.BLOCKED_GHOST}
    left_out = AVOIDABLE_RULES - rules | {Rule.GHOST_GUARDS_FOOD}
    unmarked = [case.layout.text for case in public.values() if rules_in_game(case.turns) & left_out]
    hidden = hidden_cases(derive_rng(secret, spec.id, "hidden"), spec.most_ghosts, rules, variant)
    return HiddenExactCheck(public, unmarked, example_cases(spec.most_ghosts, rules, variant), hidden)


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
