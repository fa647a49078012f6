"""A kit's record of the settings that shaped it. `pack` copies it into the zip's comment."""

from __future__ import annotations

import os
from typing import Any

from grader.student.home.kit import KIT_FOLDER

COURSE_FILE = "grader/student/course.json"
FORMAT = 1
SIGNATURE = "pacgrade kit "  # starts the comment


def kit_settings() -> dict[str, Any]:
    """Those that are not the defaults. A checkout, which is a kit too, has no record."""
    path = os.path.join(KIT_FOLDER, *COURSE_FILE.split("/"))
    if not os.path.isfile(path):
        return {}
    from grader.student.core.plan import stored_json  # only now, so that `python p1.py` starts at once

    with stored_json(path) as data:
        return dict(data["settings"])


def record_of(settings: dict[str, Any], **more: str) -> str:
    import json

    return json.dumps({"format": FORMAT, "settings": settings, **more})
