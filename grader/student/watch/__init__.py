"""Replay a transcript or a scene, in the terminal or as a page. It knows no rule of any game."""

from __future__ import annotations


def main(argv: list[str]) -> int:
    """`python -m grader watch ...`. Imported late, because the marker needs only `recording`."""
    from grader.student.watch import command

    return command.main(argv)
