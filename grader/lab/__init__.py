"""Labs, on the instructor's side. A lab's lab.py needs only these names; docs/labs.md shows them in use."""

from grader.kits.sources import Edit
from grader.lab.declaration import Lab, Match, Mistake, Problem, Table, Trace
from grader.student.lab.lines import Mean, Measured, WinRate

__all__ = ["Edit", "Lab", "Match", "Mean", "Measured", "Mistake", "Problem", "Table", "Trace", "WinRate"]
