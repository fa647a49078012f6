"""Replay a transcript, in the terminal or as a page. It shows what the text says and knows no rule."""

from __future__ import annotations


def main(argv: list[str]) -> int:
    """`python -m grader watch ...`. Imported late, because the marker needs only `recording`."""
    from grader.student.watch import command

    return command.main(argv)
