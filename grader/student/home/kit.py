"""Where the kit is, and how a student's command stops when it is misused."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable

KIT_FOLDER = os.path.abspath(os.path.join(__file__, *[os.pardir] * 4))
PLAN_FILE = "plan.json"  # in a lab's test_cases

StudentFunction = Callable[..., object]


class UsageError(SystemExit):
    """Ends the program with a message and no traceback."""

    def __init__(self, message: str) -> None:
        print(message, file=sys.stderr)
        super().__init__(2)


def labs_test_cases(*folders: str) -> str | None:
    """The test_cases of the first folder that is a lab, or a lab's solutions/."""
    for folder in map(os.path.abspath, folders):
        lab = os.path.dirname(folder) if os.path.basename(folder) == "solutions" else folder
        if os.path.isfile(os.path.join(lab, "test_cases", PLAN_FILE)):
            return os.path.join(lab, "test_cases")
    return None
