"""Problem 4's matches: against the public bots, and against the bots of many secrets."""

from statistics import fmean, stdev

from benchmarks.labs.figures import Bar, difference, mean, print_table, rate
from grader.lab.trying import matches, played, series
from grader.student.lab.match import MatchSeries
from tests.fixtures.geister_answers import player

# The model answer, then the best that is meant to fall short.
_ACROSS_SECRETS = {
    "guesses": ("model answer", "pooled tree"),
    "wins": ("model answer", "runner"),
    "captures": ("model answer", "moves without its guesses"),
}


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


def print_secrets(secrets: int, most_games: int) -> None:
    """Whole matches with no early stop, so the spread holds both the secret's effect and the games' luck."""
    rows = []
    for match, names in _ACROSS_SECRETS.items():
        line = matches("geister")["p4", match].line
        results: dict[str, list[float]] = {name: [] for name in names}
        for number in range(secrets):
            marked = series("geister", "p4", match, f"secret {number}")
            for name in names:
                results[name].append(fmean(_scores(marked, name, min(line.games, most_games))))
        for name, means in results.items():
            spread = stdev(means)
            figures = (f"{mean(means):.1%}", f"{min(means):.1%} to {max(means):.1%}", f"{spread:.1%}")
            distance = f"{(fmean(means) - line.line) / spread:+.1f}" if spread else ""
            rows.append([match, name, *figures, distance, sum(each >= line.line for each in means)])
    print(f"Across {secrets} secrets\n")
    print_table(["Match", "Player", "Mean", "Range", "SD", "SDs from the line", "Reach it"], rows)
