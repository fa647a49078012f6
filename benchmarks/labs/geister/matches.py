"""Problem 4's matches: against the public bots, and against the bots of many secrets."""

from collections import defaultdict
from itertools import product
from statistics import fmean, stdev

from benchmarks.labs.figures import Bar, difference, mean, print_table, rate
from grader.lab import Mean, WinRate
from grader.lab.trying import matches, played, series
from grader.student.lab.match import MatchSeries
from labs.geister.lab import LAB
from tests.fixtures.geister_answers import player

# For each match, the best player that is meant to fall short.
_BASELINES = {"guesses": "pooled tree", "wins": "runner", "captures": "moves without its guesses"}
_PARTLY_RIGHT = ("hunter with the pooled tree", "hardly heeds its guesses", "a tree of one split per bot")
MOST_SD_OF_A_MARK = 2  # points

Means = dict[tuple[str, str], list[float]]  # (match, player) -> the mean score under each secret


def _scores(games_of: MatchSeries, name: str, games: int) -> list[float]:
    return [game.score for game in played("geister", games_of, games, player(name))]


def win_bars(games: int) -> list[Bar]:
    public, reference = series("geister", "p4", "wins", None), "hunter with a tree per bot"
    names = ("hunter", "runner", "hunter with the pooled tree", reference, "model answer")
    wins = {name: _scores(public, name, games) for name in names}
    print(f"Wins in {games} games against the public bots\n")
    print_table(["Player", "Wins"], [[name, f"{rate(sum(wins[name]), games):.1%}"] for name in names])
    return [
        bar
        for name in (reference, "model answer")
        for bar in (
            Bar(f"Wins: {name}", rate(sum(wins[name]), games), at_least=0.62, format=".1%"),
            Bar(
                f"Wins: {name} - hunter",
                difference(wins[name], wins["hunter"], paired=True),
                0.15,
                format=".1%",
            ),
        )
    ]


def print_guesses(games: int) -> None:
    public = series("geister", "p4", "guesses", None)
    names = (
        "the count alone",
        "pooled tree",
        "pooled tree and the count",
        "a tree per bot, without the count",
        "model answer",
    )
    print(f"Hidden pieces called rightly in {games} games of the public bots\n")
    print_table(
        ["Player", "Accuracy"], ([name, f"{mean(_scores(public, name, games)):.1%}"] for name in names)
    )


def _over_secrets(secrets: int, most_games: int) -> Means:
    """Whole matches with no early stop, so the spread holds both the secret's effect and the games' luck."""
    means: Means = defaultdict(list)
    for number, (match, line) in product(range(secrets), _lines().items()):
        marked = series("geister", "p4", match, f"secret {number}")
        for name in ("model answer", *_BASELINES.values(), *_PARTLY_RIGHT):
            means[match, name].append(fmean(_scores(marked, name, min(line.games, most_games))))
    return means


def _lines() -> dict[str, Mean | WinRate]:
    return {name: match.line for (_, name), match in matches("geister").items()}


def _points(means: Means, name: str) -> list[float]:
    """The player's mark for P4 under each secret."""
    checks = matches("geister").values()
    each_share = LAB.problems[-1].points / sum(check.share for check in checks)
    earned = ([check.share * check.line.share(each) for each in means[check.name, name]] for check in checks)
    return [each_share * sum(shares) for shares in zip(*earned, strict=True)]


def print_secrets(secrets: int, most_games: int) -> bool:
    """Whether the secret leaves every player's mark steady."""
    means, rows = _over_secrets(secrets, most_games), []
    for match, line in _lines().items():
        for name in ("model answer", _BASELINES[match]):
            found = means[match, name]
            figures = (f"{mean(found):.1%}", f"{min(found):.1%} to {max(found):.1%}", f"{stdev(found):.1%}")
            rows.append([match, name, *figures, sum(each >= line.line for each in found)])
    print(f"Across {secrets} secrets\n")
    print_table(["Match", "Player", "Mean", "Range", "SD", "Reach the line"], rows)
    points = {name: _points(means, name) for _, name in means}
    print_table(
        ["Player", "Points for P4", "Range", "SD"],
        (
            [name, f"{fmean(each):.1f}", f"{min(each):.1f} to {max(each):.1f}", f"{stdev(each):.1f}"]
            for name, each in points.items()
        ),
    )
    return all(stdev(each) <= MOST_SD_OF_A_MARK for each in points.values())
