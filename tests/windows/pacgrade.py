"""Run `pacgrade`. Wine 8 reports the asker's CPU time for any process, so there its threads' are added up."""

import ctypes
from collections import namedtuple

import psutil

from grader.start import main

Times = namedtuple("Times", "user system children_user children_system")


def times_of_threads(process):
    return Times(sum(thread.user_time + thread.system_time for thread in process.threads()), 0, 0, 0)


if __name__ == "__main__":
    if hasattr(ctypes.windll.ntdll, "wine_get_version"):
        times_of_threads.cache_activate = times_of_threads.cache_deactivate = lambda process: (
            None
        )  # for oneshot
        psutil.Process.cpu_times = times_of_threads
    main()
