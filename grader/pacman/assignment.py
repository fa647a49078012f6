"""Put the Pac-Man assignment together for the marker. Cases, lines and probes are made once per class."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import Path

from grader.course_files import TEST_CASES, pacman_fingerprint
from grader.marking.errors import SetupError
from grader.marking.judging.assignment import Assignment, MarkedProblem, PreparedJudge, problems_to_mark
from grader.marking.judging.problem import call_again
from grader.marking.settings import Settings
from grader.pacman.calibration import Calibration, calibrate
from grader.pacman.cases import load_exact_cases, playable_layouts
from grader.pacman.checks import AuditedWinCheck, HiddenExactCheck
from grader.pacman.game.editions import ProblemSpec, Task, default_points, edition, submitted_files
from grader.pacman.game.situations import AVOIDABLE_RULES, Rule, rules_in_game
from grader.pacman.ghost_audit import coin_layouts
from grader.pacman.hidden import example_cases, hidden_cases
from grader.pacman.judge import PacmanJudge
from grader.pacman.own_lines import line_checks
from grader.pacman.probes.bank import read_bank
from grader.pacman.probes.puzzles import draw_puzzles
from grader.pacman.slips.mender import PacmanMender, ask_about_near_zero
from grader.pacman.stored_lines import stored_calibration
from grader.pacman.variants import variant_of
from grader.student.core.hashing import derive_rng, derive_seed, digest
from grader.student.pacman.checks.lines import LineCheck
from grader.student.pacman.checks.probes import Search
from grader.student.pacman.checks.referee import PUBLIC_SECRET, Check
from grader.student.pacman.checks.search import SearchCheck
from grader.student.pacman.variant import Variant

READER = ("parse", "read_layout_problem")
EXPECTIMAX_WINS_SHARE = 0.3  # the rest is for the search


def build_assignment(
    name: str,
    secret: str,
    cases: Path = TEST_CASES,
    only: Collection[str] = (),
    settings: Settings | None = None,
) -> Assignment:
    """An edition, ready to mark. The files in `cases` are in the classic symbols, whatever the variant."""
    settings = settings or Settings()
    points, variant = settings.points(default_points(name)), variant_of(settings)
    wanted = problems_to_mark(points, only)
    all_lines = line_checks(edition(name), settings, points, variant, cases)

    def marked(spec: ProblemSpec) -> MarkedProblem:
        lines = [
            check for line, check in zip(settings.line, all_lines, strict=True) if line.problem == spec.id
        ]
        pruning = settings.alpha_beta.share if spec.task == Task.MINIMAX else 0
        terms = [pruning, *(vars(line) | {"layout": line.layout.text} for line in lines)]
        return MarkedProblem(
            id=spec.id,
            title=spec.title,
            points=spec.points,
            fingerprint=digest(
                name, spec.id, secret, variant, terms, _case_files(cases / spec.id), pacman_fingerprint()
            ),
            prepare=partial(_prepare, spec, variant, secret, cases, lines, pruning),
            again=call_again,
        )

    problems = tuple(marked(spec) for spec in edition(name) if spec.id in wanted)
    return Assignment(name, submitted_files(points), READER, problems, partial=len(problems) < len(points))


def _case_files(folder: Path) -> dict[str, bytes]:
    paths = (path for pattern in ("*.prob", "*.sol") for path in folder.glob(pattern))
    return {path.name: path.read_bytes() for path in paths if path.is_file()}


def _prepare(
    spec: ProblemSpec, variant: Variant, secret: str, cases: Path, lines: list[LineCheck], pruning: float
) -> PreparedJudge:
    notes: list[str] = []
    usual = 1 - sum(line.share for line in lines)

    def wins(share: float) -> Check:
        calibration = _calibrate(spec, cases, notes)
        arenas = [replace(arena, layout=arena.layout.under(variant)) for arena in calibration.arenas]
        coins = coin_layouts(derive_rng(secret, spec.id, "coins"), spec.most_ghosts)
        return AuditedWinCheck(
            usual * share, arenas, calibration.test, [coin.under(variant) for coin in coins]
        )

    def search(kind: Search, wins_share: float = 0) -> Check:
        hidden = partial(
            draw_puzzles, kind, spec.most_ghosts, variant, derive_seed(secret, spec.id, "probes")
        )
        public = read_bank(kind, spec.most_ghosts, variant)
        shares = usual * (1 - wins_share), usual * wins_share
        check = SearchCheck(*shares, kind, public, pruning_share=min(1, pruning / usual))
        return check if secret == PUBLIC_SECRET else replace(check, hidden=hidden)

    match spec.task:
        case Task.RANDOM:
            checks = [_exact_check(spec, variant, secret, cases)]
        case Task.REFLEX:
            checks = [wins(1)]
        case Task.MINIMAX:
            checks = [search(Search.MINIMAX)]
        case Task.EXPECTIMAX:
            checks = [search(Search.EXPECTIMAX, EXPECTIMAX_WINS_SHARE), wins(EXPECTIMAX_WINS_SHARE)]
    judge = PacmanJudge(spec, variant, secret, [*checks, *lines])
    mender = PacmanMender(spec, variant, judge.checks, judge)
    return PreparedJudge(judge, mender.find_slips, ask_about_near_zero, tuple(notes))


def _exact_check(spec: ProblemSpec, variant: Variant, secret: str, cases: Path) -> Check:
    """Hidden cases test only the rules that a public case shows."""
    public = load_exact_cases(cases, spec.id, spec.most_ghosts, variant)
    rules = AVOIDABLE_RULES & {rule for case in public.values() for rule in rules_in_game(case.turns)}
    if spec.most_ghosts == 1:  # a lone ghost is stuck only in a sealed cell. P3 marks the rule
        rules -= {Rule.STUCK_GHOST, Rule.BLOCKED_GHOST}
    left_out = AVOIDABLE_RULES - rules | {Rule.GHOST_GUARDS_FOOD}
    unmarked = [case.layout.text for case in public.values() if rules_in_game(case.turns) & left_out]
    hidden = hidden_cases(derive_rng(secret, spec.id, "hidden"), spec.most_ghosts, rules, variant)
    return HiddenExactCheck(public, unmarked, example_cases(spec.most_ghosts, rules, variant), hidden)


def _calibrate(spec: ProblemSpec, cases: Path, notes: list[str]) -> Calibration:
    def on(folder: Path, problem_id: str) -> Calibration | None:
        layouts = playable_layouts(folder, problem_id, spec.most_ghosts)
        searching = spec.task == Task.EXPECTIMAX
        return stored_calibration(layouts, searching) or calibrate(layouts, searching)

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
