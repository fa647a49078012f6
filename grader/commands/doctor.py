"""`pacgrade doctor`: report which Pythons and levels of containment work on this machine."""

import platform
import textwrap

import typer

from grader.marking.levels import Level, describe
from grader.marking.sandbox.containment.choice import obstacle, remedy, try_level
from grader.marking.sandbox.pythons import installed

_WIDTH = 79


def doctor() -> None:
    """Show which Pythons can run student code here, how well it is contained, and how to get more."""
    obstacles = {level: obstacle(level) for level in reversed(Level)}
    chosen = next((level for level, cause in obstacles.items() if not cause), None)
    typer.echo(f"Python {platform.python_version()} on {platform.system()} {platform.release()}\n")
    if chosen == Level.BUBBLEWRAP:
        typer.echo("Pythons for student code:")
        for version, path in installed().items():
            fault = try_level(chosen, path)
            typer.echo(f"  {version:<12}{path}" + (f" (does not work: {fault})" if fault else ""))
        typer.echo()
    typer.echo("Containment:")
    for level, cause in obstacles.items():
        _say(f"not available: {cause}" if cause else "works", label=f"  {level:<12}")
    typer.echo()
    if not chosen:
        _say(f"Student code cannot be run here. {remedy(Level.WASM)}")
        raise typer.Exit(1)
    _say(f"Marking will use {chosen}. {describe(chosen)}")
    if chosen == Level.WASM:
        typer.echo()
        _say(f"To get bubblewrap, which is faster: {remedy(Level.BUBBLEWRAP)}")


def _say(text: str, label: str = "") -> None:
    indent = " " * len(label)
    typer.echo(textwrap.fill(text, _WIDTH, initial_indent=label, subsequent_indent=indent))
