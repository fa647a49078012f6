"""Marking for any assignment: intake, a limited child process, verdicts, marks. Knows no game."""
