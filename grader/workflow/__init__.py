"""The instructor's jobs, as functions. `marking.py` is the place to start reading."""

from grader.workflow.marking import mark
from grader.workflow.publishing import Published, publish

__all__ = ["Published", "mark", "publish"]
