"""Let one writer at a time do a job in a results folder. Reading takes no lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from grader.marking.errors import SetupError
from grader.marking.writing import check_writable, read_only

_SECONDS_TO_WAIT = {"marking": 0, "decisions": 30, "reports": 600}


@contextmanager
def locked(folder: Path, job: str) -> Iterator[None]:
    """Hold a job's lock, which ends with the process. Raises ReadOnly if the folder cannot be changed."""
    check_writable(folder)
    lock = FileLock(folder / f".{job}.lock", timeout=_SECONDS_TO_WAIT[job], mode=0o666)  # for colleagues too
    try:
        held = lock.acquire()
    except Timeout:
        raise SetupError(
            f"{folder} is busy with {job}, at the desk or in a command. Try again in a moment."
        ) from None
    except PermissionError:
        raise read_only(Path(lock.lock_file)) from None
    with held:
        yield
