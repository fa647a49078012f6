"""Turn a folder, a zip, or a folder of those into submissions."""

from grader.marking.intake.plain import collect

__all__ = ["collect"]
