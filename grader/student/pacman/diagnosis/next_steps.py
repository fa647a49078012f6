"""What to do about a loss, and how to see it again, where its own check has nothing closer to say."""

from __future__ import annotations

from grader.student.core.finding import Finding, Part

_RETURN = "End your function with the `return` that the handout shows for this problem."
_REMEDIES = {
    "not-written": "Write this function. The handout says what it must do.",
    "exited": _RETURN,
    "wrong-return": _RETURN,
    "read-input": "Remove the call of input().",
    "not-run": "Make your code faster, and look for a loop that never ends.",
    "wrong-transcript": "Compare your line with the expected one. Then change the code that writes it, "
    "or the code that sets its value.",
    "win-rate": "Fix the other faults in this problem first. Games that do not end properly are not wins.",
    "line-missed": "Do less work for each move, so that your games end in time.",
}
_OTHERWISE = "Change the code that causes this. Then check your work again."


def with_remedy(finding: Finding) -> Finding:
    return _with_one(finding, Part("remedy", _REMEDIES.get(finding.code, _OTHERWISE)))


def with_next_step(finding: Finding, module: str) -> Finding:
    """Give a loss a remedy and a command, if it lacks one. What is held back, only the marker can show."""
    command = Part("command", f"python -m grader check {module}")
    return _with_one(with_remedy(finding), command) if finding.cost and not finding.held_back else finding


def _with_one(finding: Finding, part: Part) -> Finding:
    return finding if any(each.kind == part.kind for each in finding.details) else finding.adding(part)
