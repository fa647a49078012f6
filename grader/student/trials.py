"""`python p2.py` and `python p4.py` to `p6.py`: play a case many times and print the win rate."""

from __future__ import annotations

import copy
import time

from grader import StudentFunction
from grader.student.arguments import read_arguments
from grader.student.cases import case_path
from grader.student.failure import describe_value, explain_exception, print_verdict


def run(problem_id: int, play: StudentFunction, parse: StudentFunction, takes_k: bool) -> None:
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

    try:
        fault = _play_trials(play, parse(path), depth, trials, bool(verbose))
    except BrokenPipeError:  # as in `python p2.py 1 10 1 | head`: not the student's doing
        return
    except Exception as error:
        fault = explain_exception(error)
    if fault:
        print_verdict(case, "FAILED")
        print(fault)


def _play_trials(
    play: StudentFunction, problem: object, depth: list[int], trials: int, verbose: bool
) -> str | None:
    """Print the time and the win rate, or return what stood in the way."""
    started = time.perf_counter()
    wins = 0
    for _ in range(trials):
        result = play(copy.deepcopy(problem), *depth)
        if not isinstance(result, (tuple, list)) or len(result) != 2:
            return f"Your function returned {describe_value(result)}. It must return (transcript, winner)."
        transcript, winner = result
        wins += winner == "Pacman"
        if verbose:
            print(transcript)
    print("time: ", time.perf_counter() - started)
    print("win %", 100 * wins / trials)
    return None
