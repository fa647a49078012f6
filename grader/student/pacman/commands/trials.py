"""`python p2.py` and `python p4.py` to `p6.py`: play a case many times and print the win rate.

What goes to stdout is fixed by the assignment. Progress and warnings go to stderr.
"""

from __future__ import annotations

import copy
import time

from grader import StudentFunction
from grader.student.console import prepare_console, print_verdict, warn
from grader.student.core.progress import Progress
from grader.student.core.tracebacks import describe_value, exit_after_interrupt, explain_exception
from grader.student.pacman.cases import case_path
from grader.student.pacman.commands.arguments import read_arguments
from grader.student.pacman.commands.trial_review import TrialReview

_MINIMAX_PROBLEM = 5


def run(problem_id: int, play: StudentFunction, parse: StudentFunction, takes_k: bool) -> None:
    prepare_console()
    if takes_k:
        case, *depth, trials, verbose = read_arguments("CASE", "K", "TRIALS", "VERBOSE", example="1 4 10 0")
    else:
        case, *depth, trials, verbose = read_arguments("CASE", "TRIALS", "VERBOSE", example="1 10 0")
    path = case_path(problem_id, case)
    print("test_case_id:", case)
    if takes_k:
        print("k:", *depth)
    print("num_trials:", trials)
    print("verbose:", bool(verbose), flush=True)

    review = TrialReview(path, random_ghosts=problem_id != _MINIMAX_PROBLEM)
    try:
        fault = _play_trials(play, parse(path), depth, trials, bool(verbose), review)
    except BrokenPipeError:  # as in `python p2.py 1 10 1 | head`: not the student's doing
        return
    except KeyboardInterrupt as error:
        raise exit_after_interrupt(error, f"game {review.games + 1} of {trials}") from None
    except (Exception, SystemExit) as error:
        fault = explain_exception(error)
    if fault:
        print_verdict(case, passed=False)
        print(fault)
    for message in review.warnings():
        warn(message)


def _play_trials(
    play: StudentFunction, problem: object, depth: list[int], trials: int, verbose: bool, review: TrialReview
) -> str | None:
    """Print the time and the win rate, or return what stood in the way."""
    seconds, wins = 0.0, 0
    with Progress() as progress:
        for number in range(1, trials + 1):
            progress.status = f"playing game {number} of {trials}, {wins} won so far"
            started = time.perf_counter()
            result = play(copy.deepcopy(problem), *depth)
            seconds += time.perf_counter() - started
            if not isinstance(result, (tuple, list)) or len(result) != 2:
                return (
                    f"Your function returned {describe_value(result)}. It must return (transcript, winner)."
                )
            transcript, winner = result
            wins += winner == "Pacman"
            review.add(transcript, winner)
            if verbose:
                progress.clear()
                print(transcript)
    print("time: ", seconds)
    print("win %", 100 * wins / trials)
    return None
