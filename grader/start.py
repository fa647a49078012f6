"""Where `pacgrade` starts. Loading the commands takes a moment, and Ctrl-C must be quiet then too."""


def main() -> None:
    try:
        from grader.cli import app

        app()
    except KeyboardInterrupt:
        raise SystemExit(130) from None
