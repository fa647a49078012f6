"""Where `pacgrade` starts. Loading the commands takes a moment, and Ctrl-C must be quiet then too."""

import gc

# A recorded search is many small objects. With Python's usual 700, collecting garbage took 40% of the time.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        from grader.cli import app

        app()
    except KeyboardInterrupt:
        raise SystemExit(130) from None
