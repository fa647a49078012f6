"""How a practice round differs from the final marking. Its secret is in `marking/store/secret.py`."""

from dataclasses import replace

from grader.marking.marks.overrides import decided
from grader.marking.results import StudentResult
from grader.marking.settings import LatePolicy, Policy, Settings


def practice_settings(settings: Settings) -> Settings:
    """Only the code counts, as it stands. No edit is even looked for, so none can reach a student."""
    slips = settings.slips.model_copy(update={"search": False})
    return settings.model_copy(update={"slips": slips, "part": [], "late": LatePolicy(), "policy": Policy()})


def as_practice(result: StudentResult) -> StudentResult:
    """Nobody reviews a practice round, so nothing in it waits for a person."""
    problems = {id: replace(p, findings=list(map(decided, p.findings))) for id, p in result.problems.items()}
    findings = [each for each in result.findings if each.code != "draft"]
    return replace(result, review=[], findings=findings, problems=problems)
