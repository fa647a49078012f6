"""The limits under which student code runs."""

from dataclasses import dataclass

from grader.marking.levels import WASM_PYTHON, Level
from grader.student.core.versions import RUNNING

_MEGABYTE = 2**20


@dataclass(frozen=True)
class Limits:
    """What student code may use in one call. Each call names its own CPU time, which `cpu_factor` scales."""

    cpu_factor: float = 1
    waiting_seconds: float = 3  # wall time spent neither running nor queueing for a core
    memory_bytes: int = 1024 * _MEGABYTE
    output_bytes: int = 64 * _MEGABYTE
    file_bytes: int = 128 * _MEGABYTE  # all that is written, together
    containment: Level | None = None  # None: the best that works here
    search_for_slips: bool = True  # whether a job may also run edited copies of the code
    python: str = RUNNING  # the version that runs it
    other_pythons: tuple[str, ...] | None = None  # that may be tried after a crash. None: all that are here

    def __post_init__(self) -> None:
        if self.containment == Level.WASM:  # It has one Python, whatever is asked for.
            vars(self).update(python=WASM_PYTHON, other_pythons=())
