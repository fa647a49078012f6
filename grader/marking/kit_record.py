"""Record the settings that shape a kit, and notice when marking disagrees with what `pack` recorded."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from grader.marking.differences import differences
from grader.marking.errors import SetupError
from grader.marking.settings import Settings
from grader.marking.submission import Submission
from grader.marking.verdict import Verdict
from grader.student.core.finding import Finding
from grader.student.home.course import FORMAT, SIGNATURE

KitSettings = dict[str, Any]  # the settings that differ from the defaults, by section or key

# Code that is right for the kit can fail if one of these differs. The others only weigh or bound a mark.
_DECISIVE = ("course.problems", "variant", "line", "alpha_beta")
_OTHERS = ("course.python", "weights", "limits", "late", "slips", "part")
_MOST_SHOWN = 8
_TRIAL = re.compile(r"3\.[0-9]{1,2} [a-z0-9]{1,20}( p[0-9]{1,3}){0,99}")
_MUCH = 0.25  # of a problem


def shaping(settings: Settings, defaults: Mapping[str, float], variant: Mapping[str, object]) -> KitSettings:
    """What of the settings a kit shows or checks. `variant` is what they come to, whether drawn or typed."""
    points = settings.points(dict(defaults))
    changed = settings.model_dump(exclude_defaults=True, exclude={"limits": {"require_containment"}})
    sections = {
        **{name: changed.get(name) for name in ("line", "alpha_beta", "limits", "late", "slips")},
        "course.name": settings.course.name,
        "course.python": settings.course.python,
        "course.problems": list(points) if len(points) < len(defaults) else None,
        "variant": variant,
        "weights": {id: each for id, each in points.items() if each != defaults[id]},
        "part": [part.model_dump(include={"title", "points", "files"}) for part in settings.part],
    }
    plain: KitSettings = json.loads(json.dumps({name: value for name, value in sections.items() if value}))
    return plain


def compare_kits(
    submissions: list[Submission], wanted: KitSettings, is_meant: bool
) -> tuple[list[Submission], list[str]]:
    """Send to review the work of another kit, and note any other change since the kit was built.

    Raises SetupError if most of the packed work is of another kit, unless that `is_meant`.
    """
    kits = {each.id: kit for each in submissions if (kit := _record(each)[0]) is not None}
    decisive = {id: text for id, kit in kits.items() if (text := _differences(kit, wanted, _DECISIVE))}
    is_most = len(decisive) > max(1, len(kits) / 2)
    if is_most and not is_meant:
        raise SetupError(
            f"{len(decisive)} of the {len(kits)} zips that `pack` wrote come from a kit with other settings. "
            f"Nothing was marked.\n{Counter(decisive.values()).most_common(1)[0][0]}\n"
            "Give the --settings that the kit was built with. If the change is meant, add --changed-settings."
        )
    usual = Counter(_differences(kit, wanted, _DECISIVE + _OTHERS) for kit in kits.values()).most_common(1)
    notes = [f"{n} zips come from a kit with other settings.\n{text}" for text, n in usual if text]

    def reviewed(submission: Submission) -> Submission:
        text, findings = decisive.get(submission.id), submission.findings
        if text and not (is_most and text in usual[0][0]):
            seen = "You made your zip with a different kit from the one that this course uses."
            question = f"{text}\nWere they given the wrong kit?"
            findings += (Finding("other-kit", seen, question=question, title="Packed by another kit"),)
        return replace(submission, findings=findings, zip_comment=_record(submission)[1])

    return list(map(reviewed, submissions)), notes


def ask_if_passed_at_home(verdict: Verdict, problem: str, submission: Submission) -> Verdict:
    """Send to review a problem that passed in `pack`, and yet fails much. That record never earns a point.

    Slips are not yet charged for: one that `check` did not meet may be no slip at all.
    """
    trial, findings = submission.zip_comment.split(), verdict.findings
    lost = sum(finding.cost for finding in findings)
    if problem not in trial[2:] or lost < _MUCH:
        return verdict
    worst = max(findings, key=lambda finding: (finding.review, finding.cost))
    question = (
        f"Their zip says that this problem passed `pack`, on Python {trial[0]} ({trial[1]}). "
        f"Marked as it stands on Python {verdict.python}, it lost {min(1, lost):.0%}.\n"
    ) + (worst.question or "Is that the code's fault, or the machine's?")
    return replace(verdict, findings=[replace(f, question=question) if f is worst else f for f in findings])


def _record(submission: Submission) -> tuple[KitSettings | None, str]:
    """The kit's settings, and what `pack` says of its own trial, in words such as "3.14 win32 p1 p2".

    A student can write any comment, so one that is not a record counts as none.
    """
    with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
        record = json.loads(submission.zip_comment.removeprefix(SIGNATURE))
        trial = str(record.get("trial"))
        if record["format"] == FORMAT:
            return dict(record["settings"]), trial if _TRIAL.fullmatch(trial) else ""
    return None, ""


def _differences(kit: KitSettings, wanted: KitSettings, names: tuple[str, ...]) -> str:
    with suppress(RecursionError):  # A student can write any comment.
        found = [each for name in names for each in differences(kit.get(name), wanted.get(name), name)]
        return "\n".join(
            f"{key} is {old} in the kit, and {new} here." for key, old, new in found[:_MOST_SHOWN]
        )
    return ""
