"""The fuzzy lab's experiment, its acceptance lines, and markings at full size.

python -m benchmarks.labs.fuzzy [acceptance] [lesson] [spread] [marks] [--quick]
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from random import Random
from statistics import fmean, stdev

from benchmarks.labs.figures import (
    Bar,
    is_quick,
    mean,
    print_bars,
    print_markings,
    print_marks,
    print_table,
    ratio,
    run_parts,
)
from grader.lab import planning
from grader.lab.trying import folder_of, model_answer, series
from grader.student.lab.match import MatchSeries
from labs.arcade import Maze, State
from labs.fuzzy.baselines import RandomActions, Shy
from labs.fuzzy.game import new_game
from labs.fuzzy.lab import LAB, SCORE_LINE, SCORE_POINTS
from labs.fuzzy.private.paper import OPTIMISTIC, PaperLearner, Settings
from labs.fuzzy.runs import TEST_GAMES, TRAINING_GAMES, Coach, Learner, Played, play_run, run_score
from labs.fuzzy.solutions import p2, p4
from labs.fuzzy.transcript import follow, transcribe_again
from tests.fixtures.fuzzy_answers import (
    FROM_THE_HANDOUT,
    HONEST_LEARNERS,
    NEVER_LEARNS,
    SKIPS_THE_LESSON,
    SWITCHES,
)

RUNS = 10
MANY_RUNS = 20  # For the players on which the pass line or a close verdict rests.
STUDY_TEST_GAMES = 20  # A marked run stops after the first TEST_GAMES of them.
SECRETS = 8


class UntaughtReference(p4.Learner):
    def act(self, obs: State, training: bool) -> str:
        return p4.move_for(obs, self.rng.choice(p4.actions(obs)), self.rng)


@dataclass(frozen=True)
class Player:
    name: str
    make: Callable[[Maze, Random], Learner] = field(compare=False)
    runs: int = RUNS
    learns: bool = True

    def play(self, quick: bool) -> list[list[Played]]:
        training, tests = (2, 1) if quick else (TRAINING_GAMES, STUDY_TEST_GAMES)
        runs = []
        for number in range(2 if quick else self.runs):
            coach = Coach(self.make(new_game().maze, Random(f"{self.name} {number}")))
            ghosts = Random(f"ghosts {self.name} {number}")
            runs.append(list(play_run(coach.show, p2.ghost_move, ghosts, training * self.learns, tests)))
        return runs


def _paper(settings: Settings) -> Callable[[Maze, Random], Learner]:
    return partial(PaperLearner, settings=settings)


RANDOM = Player("Random actions", RandomActions, MANY_RUNS, learns=False)
SHY = Player("Shy", Shy, learns=False)
PAPER = Player("Paper", PaperLearner, MANY_RUNS)
TICK_BY_TICK = Player("Paper, updated each tick", _paper(Settings(each_tick=True)), MANY_RUNS)
OPTIMIST = Player("Paper, optimistic", _paper(OPTIMISTIC))
WIDE_PEAKS = Player("Paper, peaks 6, 18, 30", _paper(Settings(peaks=(6, 18, 30))))
SMALL_REWARD = Player("Paper, reward factor 0.1", _paper(Settings(points_factor=0.1)))
UNTAUGHT = Player("Reference's actions at random", UntaughtReference, MANY_RUNS, learns=False)
REFERENCE = Player("Reference", p4.Learner, MANY_RUNS)
VARIANTS = (TICK_BY_TICK, OPTIMIST, WIDE_PEAKS, SMALL_REWARD)
PLAYERS = (RANDOM, SHY, PAPER, *VARIANTS, UNTAUGHT, REFERENCE)

Results = Mapping[Player, Sequence[Sequence[Played]]]


def hunting_share(run: Sequence[Played]) -> float:
    """Of the decisions of dangerous ghosts in the run's last five games."""
    hunts = [
        decision.behaviour == "hunt"
        for game in run[-5:]
        for _, decisions in follow(new_game(), transcribe_again(game, p2))
        for decision in decisions.values()
        if not decision.inputs.edible
    ]
    return fmean(hunts)


def as_marked(run: Sequence[Played]) -> float:
    return run_score([game for game in run if not game.training][:TEST_GAMES])


def spread_of_marks(run_scores: Sequence[float]) -> float:
    """The SD of the points for the test games, over markings whose runs are drawn from these."""
    rng = Random(0)
    means = (fmean(rng.choices(run_scores, k=SCORE_LINE.games)) for _ in range(2000))
    return stdev(SCORE_POINTS * SCORE_LINE.share(each) for each in means)


def report(results: Results) -> bool:
    scores = {player: [run_score(run) for run in runs] for player, runs in results.items()}

    def row(player: Player) -> list[object]:
        marked = [as_marked(run) for run in results[player]]
        figures = (f"{figure:,.0f}" for figure in (mean(scores[player]), fmean(marked), stdev(marked)))
        return [player.name, len(marked), *figures, f"{spread_of_marks(marked):.1f}"]

    header = ["Player", "Runs", "Mean score (95% interval)", "Of a marked run", "Its SD", "SD of the mark"]
    print_table(header, map(row, results))

    def compared(a: Player, b: Player, at_least: float | None = None) -> Bar:
        return Bar(f"{a.name} / {b.name}", ratio(scores[a], scores[b]), at_least)

    hunting = mean([hunting_share(run) for run in results[PAPER]])
    return print_bars(
        [
            Bar("Hunting, against the paper's learner", hunting, 0.55, 0.8, format=".0%"),
            compared(PAPER, RANDOM, 1.4),
            compared(PAPER, SHY, 1.6),
            compared(TICK_BY_TICK, RANDOM),
            compared(TICK_BY_TICK, SHY),
            compared(SMALL_REWARD, RANDOM, 1.4),
            compared(SMALL_REWARD, SHY, 1.6),
            compared(REFERENCE, PAPER, 1.3),
            compared(REFERENCE, SMALL_REWARD, 1.3),
            compared(REFERENCE, UNTAUGHT, 1.2),
            *(compared(variant, PAPER) for variant in VARIANTS),
        ]
    )


def acceptance() -> bool:
    return report({player: player.play(is_quick()) for player in PLAYERS})


def _scores(games_of: MatchSeries, files: Mapping[str, str]) -> list[float]:
    """The scores that a marking would count, played in this process."""
    games = games_of.until_decided(planning.model_link(folder_of("fuzzy"), files))
    return [game.score for game in islice(games, 1 if is_quick() else None)]


def lesson() -> bool:
    """Every honest learner must get all the points for twins, and code that skips the lesson none."""
    twins = series("fuzzy", "p4", "twins", "bench")
    fakes = SKIPS_THE_LESSON | {f"a switch {name}": files for name, files in SWITCHES.items()}
    answers = {"model answer": model_answer("fuzzy"), **HONEST_LEARNERS, **fakes}
    wins = {name: _scores(twins, files) for name, files in answers.items()}
    shares = {name: twins.check.line.share(fmean(each)) for name, each in wins.items()}
    print_table(
        ["Answer", "Twins", "Share of the points"],
        ([name, twins.check.line.summary(wins[name]), f"{share:.0%}"] for name, share in shares.items()),
    )
    return all(share == (name not in fakes) for name, share in shares.items())


def spread() -> bool:
    """Mark the handout's first learner under several secrets."""
    problem = LAB.problems[-1]

    def points(secret: str) -> float:
        checks = [series("fuzzy", problem.id, check.name, secret) for check in problem.checks]
        shares = (
            each.check.share * each.check.line.share(fmean(_scores(each, FROM_THE_HANDOUT)))
            for each in checks
        )
        return problem.points * sum(shares)

    found = [points(f"secret {number}") for number in range(2 if is_quick() else SECRETS)]
    row = [", ".join(f"{each:.1f}" for each in found), f"{stdev(found):.1f}"]
    print_table(["Points for P4, by secret", "SD"], [row])
    return stdev(found) < 2


def marks() -> None:
    print_markings("fuzzy", {"from the handout": FROM_THE_HANDOUT}, games=1 if is_quick() else None)
    print_marks("fuzzy", {"update switched off": NEVER_LEARNS}, quick_games=1)


if __name__ == "__main__":
    run_parts(acceptance, lesson, spread, marks)
