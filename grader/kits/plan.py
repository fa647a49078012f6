"""Put an assignment's checks into the plan that its kit follows."""

from collections.abc import Sequence
from dataclasses import replace

from grader.marking.sandbox.containment import Level
from grader.marking.settings import Settings
from grader.student.core.plan import Plan, ProblemPlan


def plan_for(settings: Settings, files: Sequence[str], problems: Sequence[ProblemPlan]) -> Plan:
    """With the settings' weights and limits. No code is run, so no containment is needed."""
    points = settings.points({problem.id: problem.points for problem in problems})
    limits = settings.job_limits(Level.LIMITS)
    weighted = [replace(problem, points=points[problem.id]) for problem in problems]
    cpu_factor = settings.limits.cpu_factor
    return Plan(files, (), cpu_factor, limits.memory_bytes, limits.output_bytes, limits.file_bytes, weighted)
