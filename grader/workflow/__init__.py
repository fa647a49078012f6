"""The instructor's jobs, as functions. `marking.py` is the place to start reading."""

from grader.workflow.folder import Published, publish
from grader.workflow.marking import mark

__all__ = ["Published", "mark", "publish"]
