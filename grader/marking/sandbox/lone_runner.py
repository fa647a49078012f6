"""Measure the usual case, a runner with no thread or child, straight from Linux's /proc.

psutil takes ten times as long, and a measurement is made after every game.
"""

import os
from typing import NamedTuple

_STAT_BYTES = 2048
# Positions in /proc/PID/stat, counted from after the program's name.
_OWN_TICKS, _REAPED_TICKS, _THREADS, _RESIDENT_PAGES = slice(11, 13), slice(13, 15), 17, 21


class Reading(NamedTuple):
    cpu_seconds: float  # its own, and that of every process that it or the keeper has reaped
    memory_bytes: int


def read_lone_runner(runner: int, keeper: int) -> Reading | None:
    """None if the runner has gone, or is not alone."""
    try:
        status, keepers_status = _status(runner), _status(keeper)
        if int(status[_THREADS]) != 1 or _children(runner) or _children(keeper) != [b"%d" % runner]:
            return None
    except (OSError, IndexError):
        return None
    ticks = sum(map(int, (*status[_OWN_TICKS], *status[_REAPED_TICKS], *keepers_status[_REAPED_TICKS])))
    return Reading(
        ticks / os.sysconf("SC_CLK_TCK"), int(status[_RESIDENT_PAGES]) * os.sysconf("SC_PAGE_SIZE")
    )


def _status(pid: int) -> list[bytes]:
    return _read(f"/proc/{pid}/stat").rpartition(b")")[2].split()  # a name can hold anything


def _children(pid: int) -> list[bytes]:
    return _read(f"/proc/{pid}/task/{pid}/children").split()


def _read(path: str) -> bytes:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        return os.read(descriptor, _STAT_BYTES)
    finally:
        os.close(descriptor)
