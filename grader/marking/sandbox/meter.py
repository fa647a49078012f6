"""Measure, from outside, what the runner and everything that it has started are using."""

import contextlib
import os
import time
from dataclasses import dataclass
from typing import NamedTuple

import psutil

MOST_PROCESSES = 32
SLOWEST_MACHINE = 100  # code that runs gets at least one part in this many of a core

# Linux usually lists each thread's children and state. Elsewhere, finding children means reading the whole
# process table, and the state says nothing.
_HAS_PROC = os.path.exists(f"/proc/self/task/{os.getpid()}/children")
_SECONDS_BETWEEN_SEARCHES = 0.1
# A wait for the disk or the marker is usually not the code's doing, but code can also make one last for ever.
_EXCUSED = 0.1
_IDLENESS = {psutil.STATUS_RUNNING: 0.0, psutil.STATUS_DISK_SLEEP: _EXCUSED}
_LONGEST_QUEUE = 5  # seconds; Windows gives a starved thread a turn after 4
_STAT_BYTES = 2048
# Positions in /proc/PID/stat, counted from after the program's name.
_OWN_TICKS, _REAPED_TICKS, _THREADS, _RESIDENT_PAGES = slice(11, 13), slice(13, 15), 17, 21


@dataclass
class Usage:
    cpu_seconds: float = 0  # since the meter was made
    memory_bytes: int = 0
    processes: int = 0
    extra_threads: int = 0


class Meter:
    """Measures a child that is one process. Make it when the runner is ready, before any code has run."""

    def __init__(self, pid: int) -> None:
        self.runner = psutil.Process(pid)
        self._members = [self.runner]
        self._start_up_seconds = self._cpu_seconds = 0.0
        self._start_up_bytes = self.runner.memory_info().rss
        self._start_up_seconds = self.read().cpu_seconds
        self._queue_left, self._cpu_at_last_spell = 0.0, self._cpu_seconds

    def read(self) -> Usage:
        memory_bytes = 0
        with contextlib.suppress(psutil.Error):
            self._cpu_seconds = sum(self.runner.cpu_times()[:2])
            memory_bytes = self.runner.memory_info().rss - self._start_up_bytes
        return Usage(self._cpu_seconds - self._start_up_seconds, memory_bytes)

    def time_asleep(self, seconds: float, excused: bool) -> float:
        """How much of a spell without CPU time was spent asleep or blocked, and not queueing for a core."""
        least = _EXCUSED if excused else 1.0
        if not _HAS_PROC:
            return least * (seconds - self._time_queueing(seconds))
        for process in self._members:
            for thread in _listing(f"/proc/{process.pid}/task"):
                with contextlib.suppress(psutil.Error):
                    least = min(least, _IDLENESS.get(psutil.Process(int(thread)).status(), 1))
        return least * seconds

    def _time_queueing(self, seconds: float) -> float:
        """Where the system does not tell, code that has lately had a core is taken to be queueing for it."""
        earned = SLOWEST_MACHINE * (self._cpu_seconds - self._cpu_at_last_spell)
        queue = min(self._queue_left + earned, _LONGEST_QUEUE)
        self._queue_left, self._cpu_at_last_spell = max(0, queue - seconds), self._cpu_seconds
        return min(seconds, queue)

    def unlinked_bytes(self) -> int:
        """The size of open files that no longer have a name, and so cannot be found in any folder."""
        sizes = {}
        for process in self._members if _HAS_PROC else ():
            for descriptor in _listing(f"/proc/{process.pid}/fd"):
                with contextlib.suppress(OSError):
                    status = os.stat(f"/proc/{process.pid}/fd/{descriptor}")
                    sizes[status.st_ino] = 0 if status.st_nlink else status.st_size
        return sum(sizes.values())


class FamilyMeter(Meter):
    """Measures a runner under a keeper, with the threads and processes that it starts."""

    def __init__(self, spawned_pid: int) -> None:
        spawned = psutil.Process(spawned_pid)
        *_, self._keeper, runner = spawned, *_descendants(spawned)  # bubblewrap may come before them
        self._searched_at = time.monotonic()
        self._own_seconds: dict[psutil.Process, float] = {}
        super().__init__(runner.pid)

    def read(self) -> Usage:
        alone = read_lone_runner(self.runner.pid, self._keeper.pid) if _HAS_PROC else None
        if not alone or len(self._own_seconds) > 1:
            return self._read_everyone()
        self._members = [self.runner]
        self._cpu_seconds = max(self._cpu_seconds, alone.cpu_seconds)
        return Usage(self._cpu_seconds - self._start_up_seconds, alone.memory_bytes, processes=1)

    def kill_all(self) -> int:
        """Kill the runner and all that it started, and count them. The keeper is left to reap them."""
        self._search()
        for process in {self.runner, *self._members}:
            with contextlib.suppress(psutil.Error):
                process.kill()
        return len(self._members)

    def _read_everyone(self) -> Usage:
        if _HAS_PROC or time.monotonic() - self._searched_at > _SECONDS_BETWEEN_SEARCHES:
            self._search()
        usage, with_reaped = Usage(processes=len(self._members)), 0.0
        for process in self._members:
            with contextlib.suppress(psutil.Error), process.oneshot():
                times = process.cpu_times()
                self._own_seconds[process] = times.user + times.system
                with_reaped += sum(times[:4])
                usage.memory_bytes += _own_memory(process)
                if process is self.runner:
                    usage.extra_threads = process.num_threads() - 1
        with contextlib.suppress(psutil.Error):
            with_reaped += sum(self._keeper.cpu_times()[2:4])
        # One sum misses children that vanish unreaped, the other those too brief to see. Neither overstates.
        self._cpu_seconds = max(self._cpu_seconds, with_reaped, sum(self._own_seconds.values()))
        usage.cpu_seconds = self._cpu_seconds - self._start_up_seconds
        return usage

    def _search(self) -> None:
        found = _descendants(self._keeper)
        self._members = [self.runner, *(process for process in found if process.pid != self.runner.pid)]
        self._searched_at = time.monotonic()


def _own_memory(process: psutil.Process) -> int:
    """Where Linux allows, a page that forked processes share is divided between them, and so counts once."""
    with contextlib.suppress(psutil.AccessDenied):
        return int(process.memory_full_info().pss)
    return int(process.memory_info().rss)


def _descendants(ancestor: psutil.Process) -> list[psutil.Process]:
    """List the processes below this one, parents first. The search stops well past MOST_PROCESSES."""
    if not _HAS_PROC:
        with contextlib.suppress(psutil.Error):
            return ancestor.children(recursive=True)
        return []
    found = [ancestor]
    for parent in found:
        for child in _children(parent.pid):
            with contextlib.suppress(psutil.Error):
                found.append(psutil.Process(child))
            if len(found) > 2 * MOST_PROCESSES:
                return found[1:]
    return found[1:]


def _children(pid: int, *threads: int) -> list[int]:
    children: list[int] = []
    for thread in threads or _listing(f"/proc/{pid}/task"):
        with contextlib.suppress(OSError), open(f"/proc/{pid}/task/{thread}/children", "rb", 0) as listing:
            children += map(int, listing.read().split())
    return children


def _listing(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


class Reading(NamedTuple):
    cpu_seconds: float  # its own, and that of every process that it or the keeper has reaped
    memory_bytes: int


def read_lone_runner(runner: int, keeper: int) -> Reading | None:
    """Measure the usual case, a runner with no thread or child, from /proc: psutil is ten times slower."""
    try:
        status, keepers_status = _status(runner), _status(keeper)
        if int(status[_THREADS]) != 1 or _children(runner, runner) or _children(keeper, keeper) != [runner]:
            return None
    except (OSError, IndexError):
        return None
    ticks = sum(map(int, (*status[_OWN_TICKS], *status[_REAPED_TICKS], *keepers_status[_REAPED_TICKS])))
    memory_bytes = int(status[_RESIDENT_PAGES]) * os.sysconf("SC_PAGE_SIZE")
    return Reading(ticks / os.sysconf("SC_CLK_TCK"), memory_bytes)


def _status(pid: int) -> list[bytes]:
    return _read(f"/proc/{pid}/stat").rpartition(b")")[2].split()  # a name can hold anything


def _read(path: str) -> bytes:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        return os.read(descriptor, _STAT_BYTES)
    finally:
        os.close(descriptor)
