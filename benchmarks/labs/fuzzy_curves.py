"""Train the fuzzy paper's learner for as long as the paper did, and find what stops it improving.

python -m benchmarks.labs.fuzzy_curves [--quick]
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from benchmarks.labs.figures import Bar, difference, is_quick, mean, print_bars, print_table, run_parts
from grader.student.chart import Panel, Series, line_chart
from labs.arcade import State
from labs.fuzzy.game import new_game
from labs.fuzzy.private.paper import EPSILON_GREEDY, RANDOM_TRAINING, PaperLearner, Settings, Step
from labs.fuzzy.runs import Coach, play_run, run_score
from labs.fuzzy.solutions import p2

CHART = Path(__file__).resolve().parents[2] / "docs" / "labs" / "fuzzy-curves.svg"
STAGES = (10, 60, 300, 1_000, 3_000, 10_000)  # Training games, after which the learner is tested.
EARLY, SHORT, LONG = 10, 1_000, 10_000
HEAD_START = 60  # Games of random training.
RUNS = 20
FEWEST_TEST_GAMES, MOST_TEST_GAMES = 20, 200
EACH_TICK = Settings(each_tick=True)

Curve = Mapping[int, Sequence[float]]  # {training games: each run's test score}


class NeverFrozen(PaperLearner):
    """Its alpha stays at about 0.01 or more."""

    def update(self, step: Step) -> None:
        super().update(step)
        active, action, *_ = step
        for state in active:
            self.counts[state, action] = min(self.counts[state, action], 100)


class Undivided(PaperLearner):
    """The future is not divided by the number of active states."""

    def update(self, step: Step) -> None:
        active, action, reward, next_active, next_actions = step
        undivided = {state: mu * len(next_active) for state, mu in next_active.items()}
        super().update((active, action, reward, undivided, next_actions))


class TaughtByChance(PaperLearner):
    """It plays as the others do, but learns only from the actions that it picked at random."""

    def update(self, step: Step) -> None:
        if self.is_exploring:
            super().update(step)


class HeadStarted(PaperLearner):
    """It trains at random at first."""

    games = 0

    def act(self, obs: State, training: bool) -> str:
        self.settings = replace(EACH_TICK, epsilon=1) if self.games < HEAD_START else EACH_TICK
        return super().act(obs, training)

    def learn(self, obs: State, move: str, reward: float, next_obs: State) -> None:
        super().learn(obs, move, reward, next_obs)
        self.games += next_obs.over


@dataclass(frozen=True)
class Trainee:
    name: str
    settings: Settings
    kind: type[PaperLearner] = PaperLearner
    long_runs: int = 0  # How many of its runs go on from SHORT to LONG.

    def run(self, number: int, last_stage: int) -> dict[int, float]:
        coach = Coach(self.kind(new_game().maze, Random(f"curve {self.name} {number}"), self.settings))
        ghosts, trained, scores = Random(f"curve ghosts {self.name} {number}"), 0, {}
        for stage in STAGES[: STAGES.index(last_stage) + 1]:
            tests = min(max(FEWEST_TEST_GAMES, stage // 10), MOST_TEST_GAMES)
            games = (1, 1) if is_quick() else (stage - trained, tests)
            scores[stage], trained = run_score(play_run(coach.show, p2.ghost_move, ghosts, *games)), stage
        return scores

    def curve(self) -> Curve:
        curve = defaultdict(list)
        for number in range(2 if is_quick() else RUNS):
            for stage, score in self.run(number, LONG if number < self.long_runs else SHORT).items():
                curve[stage].append(score)
        return curve


RANDOMLY_TRAINED = Trainee("Random training", RANDOM_TRAINING, long_runs=10)
GREEDY = Trainee("Epsilon-greedy", EPSILON_GREEDY, long_runs=10)
FLAT = Trainee("Epsilon-greedy, each tick", EACH_TICK, long_runs=10)
HEAD_STARTED = Trainee("Each tick, after random training", EACH_TICK, HeadStarted)
ABLATIONS = (
    Trainee("Each tick, alpha kept up", EACH_TICK, NeverFrozen),
    Trainee("Each tick, learning from random picks only", EACH_TICK, TaughtByChance),
    Trainee("Each tick, no division by n", EACH_TICK, Undivided),
    Trainee("Each tick, random training", replace(EACH_TICK, epsilon=1)),
    HEAD_STARTED,
)


def chart(found: Mapping[Trainee, Curve]) -> str:
    def series(trainee: Trainee) -> Series:
        means = {stage: mean(scores) for stage, scores in found[trainee].items()}
        points = [(math.log10(stage), each.value) for stage, each in means.items()]
        return Series(trainee.name, points, [(each.low, each.high) for each in means.values()])

    lines = [series(trainee) for trainee in found if trainee.long_runs]
    return line_chart(
        [Panel(lines, "Training games, as a power of ten", "Test score")], title="The paper's learner"
    )


def curves() -> bool:
    found = {trainee: trainee.curve() for trainee in (RANDOMLY_TRAINED, GREEDY, FLAT, *ABLATIONS)}
    print_table(
        ["Learner", *(f"{stage:,} games" for stage in STAGES)],
        (
            [trainee.name, *(f"{mean(curve[stage]):,.0f}" if stage in curve else "" for stage in STAGES)]
            for trainee, curve in found.items()
        ),
    )
    if not is_quick():
        CHART.write_text(chart(found), encoding="utf-8")

    def gain(trainee: Trainee, start: int, end: int, at_least: float | None = None) -> Bar:
        gained = difference(found[trainee][end], found[trainee][start])
        return Bar(f"{trainee.name}: gain from {start} to {end:,} games", gained, at_least, format=",.0f")

    def lead(trainee: Trainee) -> Bar:
        ahead = difference(found[trainee][SHORT], found[FLAT][SHORT])
        return Bar(f"{trainee.name}: lead over '{FLAT.name}' at {SHORT:,} games", ahead, format=",.0f")

    return print_bars(
        [
            *(gain(RANDOMLY_TRAINED, start, LONG, at_least=0) for start in STAGES[:3]),
            *(gain(trainee, EARLY, LONG) for trainee in (GREEDY, FLAT)),
            gain(HEAD_STARTED, HEAD_START, SHORT),
            *map(lead, (RANDOMLY_TRAINED, GREEDY, *ABLATIONS)),
        ]
    )


if __name__ == "__main__":
    run_parts(curves)
