"""Charge for proven slips. This is done after the judging, so a change of `slips.cost` runs no code."""

from dataclasses import replace

from grader.marking.verdict import Verdict
from grader.student.core.finding import Part


def share_kept(cost: float, slips: int) -> float:
    """The share of the mended code's mark that is left after this many slips."""
    return (1 - cost) ** slips


def charge_for_slips(verdict: Verdict, cost: float) -> Verdict:
    """Give the better of the mark as it stands, and the mended code's mark less `cost` for each slip.

    As judged, a slip costs all that mending it gains, and the other findings are those of the mended code.
    """
    slips = [finding for finding in verdict.findings if finding.edits]
    gain = sum(finding.cost for finding in slips)
    mended = 1 - sum(finding.cost for finding in verdict.findings if not (finding.edits or finding.held_back))
    charge = mended * (1 - share_kept(cost, len(slips)))
    if charge >= gain:
        return verdict
    why = Part("sums", f"We marked your code with this change, and took off {100 * cost:g}% for the mistake.")
    findings = [
        replace(finding, cost=charge / len(slips)).adding(why) if finding.edits else finding
        for finding in verdict.findings
    ]
    return replace(verdict, findings=findings)
