"""Read the findings that earlier releases stored. Only here is a finding's wording ever searched."""

import re
from typing import Any

from grader.student.core.finding import free_text

_HELD_BACK = re.compile(r"\n?[^.\n]{0,80}held back until a person has looked\.")
_EDITION = re.compile(r"--assignment ([\w-]+)")


def upgraded(data: dict[str, Any]) -> dict[str, Any]:
    """Give any stored object today's keys. Most have them already."""
    if "cost" not in data or "code" not in data or "held_back" in data:
        return data
    if "message" in data:  # Format 1 had one message, with no parts and no question.
        message, held_back = _HELD_BACK.subn("", data["message"])
        question = "" if data["review"] else None
        data = data | {"seen": "", "details": free_text(message), "question": question}
    else:
        seen, held_back = _HELD_BACK.subn("", data["seen"])
        message, data = data["question"] or "", data | {"seen": seen}
    edition = _EDITION.search(message) if data["code"] == "other-edition" else None
    return data | {"held_back": bool(held_back), "edition": edition[1] if edition else ""}
