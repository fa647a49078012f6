from concurrent.futures import Future
from contextlib import nullcontext

from hypothesis import given
from hypothesis import strategies as st

from grader.marking.judging.jobs import Job, run_jobs
from grader.marking.limits import Limits
from grader.marking.spool import Spool, SpooledFiles
from grader.marking.verdict import Verdict
from tests.helpers import assignment


class OneAtATime:
    def __init__(self, seconds):
        self.seconds, self.started = seconds, []

    def room(self):
        return 1

    def working_on(self, assignment, limits):
        return nullcontext(self.start)

    def start(self, job):
        self.started.append(f"{job.problem.id} {job.work}")
        future = Future()
        future.set_result((Verdict(cpu_seconds=self.seconds[job.work]), []))
        return future


def test_long_problems_start_first_and_then_slow_students():
    pacman, workers = assignment("pacman", "test", only=("p1", "p6")), OneAtATime({"quick": 1, "slow": 60})
    jobs = {(p.id, work): Job(p, work, {}) for work in workers.seconds for p in pacman.problems}
    run_jobs(pacman, jobs, Limits(), workers, keep=lambda *_: None)
    assert workers.started == ["p6 quick", "p6 slow", "p1 slow", "p1 quick"]


@given(st.dictionaries(st.text(), st.binary()), st.booleans())
def test_what_is_spooled_comes_back(files, on_disk):
    spool = Spool()
    kept = SpooledFiles(spool, files)
    spool.write(bytes(2**21 * on_disk))
    assert kept == files
