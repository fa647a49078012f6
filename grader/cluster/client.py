"""The marker's side: check the workers, hand them jobs, and notice when the cluster has gone."""

import asyncio
import logging
import time
import uuid
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import distributed

from grader.cluster import worker
from grader.cluster.worker import CourseSetup, Profile, case_files
from grader.marking.calls import Calls
from grader.marking.errors import SetupError
from grader.marking.judging.assignment import Assignment
from grader.marking.judging.jobs import Job, Start
from grader.marking.judging.problem import marker_fault
from grader.marking.levels import Level, rank
from grader.marking.limits import Limits
from grader.marking.settings import Settings
from grader.marking.verdict import Verdict
from grader.student.core.versions import RUNNING

SECONDS_TO_CONNECT = 10
SECONDS_WITHOUT_WORKERS = 60
_JOBS_PER_THREAD = 2  # so that the next is already on its way
_RESUME = "Finished work is kept: give the same command again."


@contextmanager
def connect(
    address: str, assignment: str, secret: str, cases: Path | None, settings: Settings
) -> Iterator[tuple["Cluster", Limits]]:
    """Connect to a Dask cluster. Its workers must contain code as well as this machine and the settings do.

    The limits have the weakest containment and only the Pythons that all have, so any worker gives one mark.
    """
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    marker = worker.profile() | {"pythons": settings.course.python or RUNNING}
    marker["containment"] = max(str(settings.limits.require_containment), marker["containment"], key=rank)
    try:
        asyncio.run(asyncio.wait_for(_greet(address), SECONDS_TO_CONNECT))
        with warnings.catch_warnings(action="ignore"):  # of versions, which are checked below
            client = distributed.Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        cause = str(error) or f"no reply in {SECONDS_TO_CONNECT} s"
        raise SetupError(f"No Dask scheduler answers at {address}: {cause}") from None
    with client:
        try:
            level, pythons = _inspect_workers(client, marker)
            marker |= {"containment": str(level), "pythons": " ".join(pythons)}
            setup = CourseSetup(uuid.uuid4().hex, assignment, secret, case_files(cases), settings, marker)
            yield Cluster(client, setup), replace(settings.job_limits(level), other_pythons=pythons)
        except (CancelledError, distributed.comm.CommClosedError):
            raise SetupError(f"The scheduler at {address} has gone. {_RESUME}") from None


async def _greet(address: str) -> None:
    """Check that a scheduler answers. A Client would hang on a bad address, another program or Ctrl-C."""
    security = distributed.Security().get_connection_args("client")
    connection = await distributed.comm.connect(address, **security)
    await connection.close()


class Cluster:
    def __init__(self, client: Any, setup: CourseSetup) -> None:
        self._client, self._setup, self._staffed_at = client, setup, time.monotonic()

    def room(self) -> int:
        if self._client.status != "running":
            raise CancelledError
        if threads := sum(self._client.nthreads().values()):
            self._staffed_at = time.monotonic()
        elif time.monotonic() - self._staffed_at > SECONDS_WITHOUT_WORKERS:
            raise SetupError(f"The cluster has had no worker for {SECONDS_WITHOUT_WORKERS} s. {_RESUME}")
        return _JOBS_PER_THREAD * max(1, threads)

    @contextmanager
    def working_on(self, assignment: Assignment, limits: Limits) -> Iterator[Start]:
        def start(job: Job) -> Future[tuple[Verdict, Calls]]:
            arguments = self._setup, limits, job.problem.id, job.problem.fingerprint, {**job.files}
            return _followed(self._client.submit(worker.carry_out, *arguments, pure=False))

        try:
            yield start
        finally:
            with suppress(Exception):  # the cluster may be what failed
                self._client.run(worker.end_run, self._setup.run, on_error="ignore")


def _followed(task: Any) -> Future[tuple[Verdict, Calls]]:
    """Wrap a Dask task in a standard future. A job that loses several workers in turn has no mark."""
    future: Future[tuple[Verdict, Calls]] = Future()

    def finish(_: object) -> None:
        try:
            future.set_result(task.result())
        except distributed.KilledWorker:
            future.set_result((marker_fault("each worker that took it was lost"), []))
        except BaseException as error:
            future.set_exception(error)
        task.release()

    task.add_done_callback(finish)
    return future


def _inspect_workers(client: Any, marker: Profile) -> tuple[Level, tuple[str, ...]]:
    """Refuse workers that are unfit to mark. Returns the containment and the Pythons that all have."""
    with suppress(TimeoutError):
        client.wait_for_workers(1, timeout=SECONDS_TO_CONNECT)
    profiles = client.run(worker.profile, on_error="return")
    if not profiles:
        raise SetupError(f"The scheduler has no worker. Start one: dask worker {client.scheduler.address}")
    causes = {address: worker.objection(found, marker) for address, found in sorted(profiles.items())}
    refusals = [f"The worker at {address} is refused: {cause}." for address, cause in causes.items() if cause]
    if refusals:
        raise SetupError("\n".join([*refusals, "Mend it or stop it, and give the command again."]))
    first, *others = (found["pythons"].split() for found in profiles.values())
    weakest = min((found["containment"] for found in profiles.values()), key=rank)
    return Level(weakest), tuple(version for version in first if all(version in other for other in others))
