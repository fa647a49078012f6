"""Where `pacgrade` starts. Loading the commands takes a moment, and Ctrl-C must be quiet then too."""

import gc

from grader.student import OBJECTS_BETWEEN_COLLECTIONS


def main() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        from grader.cli import app

        app()
    except KeyboardInterrupt:
        raise SystemExit(130) from None
