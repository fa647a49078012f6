"""The fuzzy lab's experiment, its acceptance lines, and markings at full size.

python -m benchmarks.labs.fuzzy [acceptance] [marks] [--quick]
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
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
from grader.student.chart import Panel, Series, line_chart
from labs.arcade import Maze, State
from labs.fuzzy.baselines import RandomActions, Shy
from labs.fuzzy.game import new_game
from labs.fuzzy.private.paper import OPTIMISTIC, RANDOM_TRAINING, PaperLearner, Settings
from labs.fuzzy.runs import TEST_GAMES, TRAINING_GAMES, Coach, Learner, Played, play_run, run_score
from labs.fuzzy.solutions import p2, p4
from labs.fuzzy.transcript import follow, transcribe_again
from tests.fixtures.fuzzy_answers import FROM_THE_HANDOUT, WRONG_LEARNERS

CURVES = Path(__file__).resolve().parents[2] / "docs" / "labs" / "fuzzy-curves.svg"
RUNS = 5
MANY_RUNS = 20  # For the players on which the pass line or a close verdict rests.
GAMES_PER_POINT = 10  # Of a learning curve.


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
        training, tests = (2, 1) if quick else (TRAINING_GAMES, TEST_GAMES)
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
PAPER = Player("Paper, epsilon-greedy", PaperLearner, MANY_RUNS)
RANDOMLY_TRAINED = Player("Paper, random training", _paper(RANDOM_TRAINING))
OPTIMIST = Player("Paper, optimistic", _paper(OPTIMISTIC))
WIDE_PEAKS = Player("Paper, peaks 6, 18, 30", _paper(Settings(peaks=(6, 18, 30))))
SMALL_REWARD = Player("Paper, reward factor 0.1", _paper(Settings(points_factor=0.1)), MANY_RUNS)
UNTAUGHT = Player("Reference's actions at random", UntaughtReference, MANY_RUNS, learns=False)
REFERENCE = Player("Reference", p4.Learner, MANY_RUNS)
VARIANTS = (RANDOMLY_TRAINED, OPTIMIST, WIDE_PEAKS, SMALL_REWARD)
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


def report(results: Results) -> bool:
    scores = {player: [run_score(run) for run in runs] for player, runs in results.items()}
    print_table(
        ["Player", "Runs", "Mean score (95% interval)", "SD of a run", "Worst run", "Best run"],
        (
            [player.name, len(runs), f"{mean(runs):,.0f}", *(f"{of(runs):,.0f}" for of in (stdev, min, max))]
            for player, runs in scores.items()
        ),
    )

    def compared(a: Player, b: Player, at_least: float | None = None) -> Bar:
        return Bar(f"{a.name} / {b.name}", ratio(scores[a], scores[b]), at_least)

    hunting = mean([hunting_share(run) for run in results[PAPER]])
    return print_bars(
        [
            Bar("Hunting, against the paper's learner", hunting, 0.55, 0.8, format=".0%"),
            compared(PAPER, RANDOM, 1.4),
            compared(PAPER, SHY, 1.6),
            compared(SMALL_REWARD, RANDOM, 1.4),
            compared(SMALL_REWARD, SHY, 1.6),
            compared(REFERENCE, PAPER, 1.3),
            compared(REFERENCE, SMALL_REWARD, 1.3),
            compared(REFERENCE, UNTAUGHT, 1.2),
            *(compared(variant, PAPER) for variant in VARIANTS),
        ]
    )


def learning_curves(results: Results) -> str:
    def curve(player: Player) -> Series:
        runs = [[game.score for game in run if game.training] for run in results[player]]
        points = {
            start + GAMES_PER_POINT: mean([fmean(run[start : start + GAMES_PER_POINT]) for run in runs])
            for start in range(0, len(runs[0]), GAMES_PER_POINT)
        }
        return Series(
            player.name,
            [(games, point.value) for games, point in points.items()],
            [(point.low, point.high) for point in points.values()],
        )

    series = [curve(player) for player in (REFERENCE, PAPER, OPTIMIST, RANDOMLY_TRAINED)]
    shy = {"shy": fmean(map(run_score, results[SHY]))}
    panel = Panel(series, "Training games", f"Mean of the last {GAMES_PER_POINT}", references=shy)
    return line_chart([panel], title="Scores while training")


def acceptance() -> bool:
    results = {player: player.play(is_quick()) for player in PLAYERS}
    if not is_quick():
        CURVES.write_text(learning_curves(results), encoding="utf-8")
    return report(results)


def marks() -> None:
    print_markings("fuzzy", {"from the handout": FROM_THE_HANDOUT}, games=1 if is_quick() else None)
    print_marks("fuzzy", WRONG_LEARNERS, quick_games=1)


if __name__ == "__main__":
    run_parts(acceptance, marks)
