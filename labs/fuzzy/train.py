"""Train the Learner in p4.py against the ghosts in p2.py, then test it."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from random import Random
from typing import Any

from grader.student.console import prepare_console
from grader.student.lab.importing import student_in
from grader.student.text import read_text
from grader.student.watch.page import replay_page
from labs.arcade import IllegalMove
from labs.fuzzy import saving
from labs.fuzzy.curve import WINDOW, learning_curve, recent_mean
from labs.fuzzy.game import new_game
from labs.fuzzy.replay import record_transcript
from labs.fuzzy.runs import TRAINING_GAMES, Coach, Played, play_run, run_score
from labs.fuzzy.transcript import transcribe_again

_TEST_GAMES = 20  # More than in a marked run, which is one of several.
_EXAMPLES = """examples:
  python -m labs.fuzzy.train --curve curve.svg --save table.json
  python -m labs.fuzzy.train --load table.json --games 0 --page game.html"""


class CannotTrain(Exception):
    """The message says why."""


def main(argv: list[str]) -> int:
    options = _parse(argv)
    prepare_console()
    try:
        _train(options)
    except (CannotTrain, IllegalMove, saving.TableError) as error:
        print(error, file=sys.stderr)
        return 1
    except NotImplementedError:
        print("Training needs p1.py, p2.py and p4.py, and a function is not written yet.", file=sys.stderr)
        return 1
    return 0


def _train(options: argparse.Namespace) -> None:
    student = student_in(str(options.folder))
    learner = student.p4.Learner(new_game().maze, Random(f"learner {options.seed}"))
    games_before = _load(learner, options.load) if options.load else 0
    if options.save:
        saving.dump(learner, 0)  # Better to hear now, than after training, that it cannot be saved.
    rng = Random(f"ghosts {options.seed} {games_before}")
    run = play_run(Coach(learner).show, student.p2.ghost_move, rng, options.games, options.tests)
    games = _with_progress(run, options.games, options.tests)
    trained = sum(game.training for game in games)
    if len(games) > trained:
        print(f"Mean test score: {run_score(games):,.0f}")
    if options.save:
        _write(options.save, saving.dump(learner, games_before + trained))
    if options.curve and trained:
        _write(options.curve, learning_curve(games, games_before))
    if options.page and games:
        recording = record_transcript(transcribe_again(games[-1], student.p2))
        _write(options.page, replay_page(recording, "The last game"))


def _with_progress(run: Iterable[Played], training_games: int, test_games: int) -> list[Played]:
    """All the games or, after Ctrl-C, those that were finished."""
    games: list[Played] = []
    scores: dict[bool, list[int]] = {True: [], False: []}
    try:
        for game in run:
            games.append(game)
            so_far = scores[game.training]
            so_far.append(game.score)
            stage, total = ("Training", training_games) if game.training else ("Test", test_games)
            if len(so_far) % WINDOW == 0 or len(so_far) == total:
                recent = f"recent mean {recent_mean(so_far):,.0f}"
                print(f"{stage} game {len(so_far)} of {total}, {recent}", flush=True)
    except KeyboardInterrupt:
        print(f"\nStopped in game {len(games) + 1}.")
    return games


def _load(learner: Any, path: Path) -> int:
    try:
        games = saving.load(learner, read_text(str(path)))
    except OSError as error:
        raise CannotTrain(f"Cannot read {path}: {error.strerror}.") from None
    except saving.TableError as error:
        raise CannotTrain(f"Cannot load {path}. {error}") from None
    print(f"Loaded {path}. Training games so far: {games}")
    return games


def _write(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise CannotTrain(f"Cannot write {path}: {error.strerror}.") from None
    print(f"Wrote {path}")


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m labs.fuzzy.train",
        description=f"{__doc__} Ctrl-C stops early, and still writes the files.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("--games", type=_count, default=TRAINING_GAMES, metavar="N", help="training games (%(default)s)")
    add("--tests", type=_count, default=_TEST_GAMES, metavar="N", help="test games (%(default)s)")
    add("--seed", type=int, default=1, metavar="N", help="the same seed gives the same games (%(default)s)")
    add("--load", type=Path, metavar="FILE.json", help="start from a saved table")
    add("--save", type=_output(".json"), metavar="FILE.json", help="save the learned table")
    add("--curve", type=_output(".svg"), metavar="FILE.svg", help="draw the learning curve")
    add("--page", type=_output(".html"), metavar="FILE.html", help="write a replay of the last game")
    add("--folder", type=Path, default=Path(), metavar="DIR", help="where p1.py to p4.py are (here)")
    options = parser.parse_args(argv)
    for name in ("p2.py", "p4.py"):
        if not (options.folder / name).is_file():
            parser.error(f"there is no {name} in {options.folder.resolve()}; say where it is with --folder")
    if options.curve and not options.games:
        parser.error("--curve needs at least one training game")
    if not options.games + options.tests:
        parser.error("--games and --tests are both 0, so there is nothing to play")
    return options


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 0 or more")
    return int(text)


def _output(suffix: str) -> Callable[[str], Path]:
    def checked(text: str) -> Path:
        path = Path(text)
        if path.suffix.lower() != suffix:  # This also keeps a slip from overwriting p4.py.
            raise argparse.ArgumentTypeError(f"the name must end in {suffix}, and {text} does not")
        if not path.parent.is_dir():
            raise argparse.ArgumentTypeError(f"there is no folder {path.parent}")
        return path

    return checked


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
