"""What to do about a loss, and how to see it again, where its own check has nothing closer to say."""

from __future__ import annotations

from grader.student.core.finding import Finding, Part

_SLOW = (
    "Look for a loop that never ends. If there is none, do less work for each move, and do not copy the "
    "whole game for it."
)
_RETURN = "End your function with the `return` that the handout shows for this problem."
_REMEDIES = {
    "not-written": "Write this function. The handout says what it must do.",
    "missing-file": "Put this file in your folder. Then make the zip with `python -m grader pack`.",
    "missing-function": "Give your function the name that it has in the starter file.",
    "other-edition": "Give your function the name and the arguments that it has in this year's starter file.",
    "other-rules": "Change your symbols, moves, scores and words to the ones in this term's handout.",
    "syntax-error": "Correct that line. If it looks right, look for an open bracket in the lines before it.",
    "crashed": "Print the values that this line uses. Find the unexpected one, and handle that case.",
    "exited": _RETURN,
    "wrong-return": _RETURN,
    "read-input": "Remove the call of input().",
    "too-much-output": "Remove the calls of print() from your game.",
    "wrong-transcript": "Compare your line with the expected one. Then change the code that writes it, "
    "or the code that sets its value.",
    "win-rate": "Fix the other faults in this problem first. Games that do not end properly are not wins.",
    **dict.fromkeys(("out-of-time", "not-run", "out-of-memory", "too-large", "line-missed"), _SLOW),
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
