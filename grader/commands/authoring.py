"""Prepare a course: `pacgrade kit`, `gradescope`, `solve`, `answers`, `refresh`, `starters`, `solutions`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from grader.assignments import find_assignment
from grader.commands.common import ASSIGNMENT_HELP, AssignmentName, SettingsFile
from grader.kits.building import zip_bytes
from grader.lms.gradescope.bundle import Visibility, autograder_zip, choose_secret
from grader.marking.errors import SetupError
from grader.marking.settings import read_settings
from grader.marking.writing import write_atomically
from grader.pacman.variants import variant_of
from grader.reports.terminal import print_lines, progress_bar
from grader.student.pacman.layout import read_layout

_Cases = Annotated[Path | None, Option(metavar="DIR", help="Another course's test_cases folder.")]
_Force = Annotated[bool, Option("--force", help="Replace files that are already there.")]


def kit(
    out: Annotated[Path, Option(metavar="FILE.zip", help="Where the kit goes.")],
    assignment: AssignmentName = "pacman",
    cases: _Cases = None,
    settings: SettingsFile = None,
) -> None:
    """Build the zip to hand out: starters, public cases, handout and the student's tools."""
    if out.suffix.lower() != ".zip" or out.is_dir():
        example = out / "kit.zip" if out.is_dir() else "kit.zip"
        raise SetupError(f"--out must name a .zip file, such as {example}.")
    materials = find_assignment(assignment, read_settings(settings))
    print_lines(*materials.describe_lines(cases))
    files = materials.kit_files(cases)
    write_atomically(out, zip_bytes(files))
    if supplied := [name.removeprefix("labs/") for name in files if name.startswith("labs/")]:
        echo(f"Students get these files of the lab: {', '.join(supplied)}")
    echo(f"Wrote {out}: {len(files)} files. Students start with handout.html.")


def gradescope(
    out: Annotated[Path, Option(metavar="FILE.zip", help="The zip to write.")],
    settings: SettingsFile = None,
    assignment: AssignmentName = "pacman",
    cases: _Cases = None,
    secret: Annotated[
        str | None, Option(help="Seeds the hidden cases. By default made once and kept in the zip.")
    ] = None,
    visibility: Annotated[
        Visibility, Option(help="When students see their marks and feedback.")
    ] = Visibility.AFTER_PUBLISHED,
) -> None:
    """Build a Gradescope autograder."""
    secret = choose_secret(secret, out)
    # A fault in the settings or cases is better found here than at a student's first upload.
    materials = find_assignment(assignment, read_settings(settings))
    print_lines(*materials.describe_lines(cases))
    if cases:
        materials.build(secret, cases, ()).prepare()
    name, files = Path(materials.key).name, materials.marker_files()
    write_atomically(out, autograder_zip(secret, name, files, visibility, cases, settings), mode=0o600)
    echo(
        f"Wrote {out}. It holds the secret: keep it from students.\n"
        f"In Gradescope, set the autograder's points to {sum(materials.points.values()):g} and upload it "
        'under "Configure Autograder".\n'
        "Then test it on the model answer: its output says how student code is contained."
    )


def solve(layout: Annotated[Path, Argument(help="A .prob file.")], settings: SettingsFile = None) -> None:
    """Work out how well a layout can possibly be played."""
    from grader.pacman import solver  # NumPy takes a while to import

    with progress_bar("Solving") as progress:
        try:
            solution = solver.solve(read_layout(str(layout), variant_of(read_settings(settings))), progress)
        except solver.TooLarge as error:
            raise SetupError(str(error)) from None
    echo(f"Best possible win % against random ghosts: {100 * solution.win_probability:.2f}")
    echo(f"Pac-Man can force a win against perfect ghosts: {'yes' if solution.can_force_win else 'no'}")


def answers(
    cases: Annotated[
        Path | None, Argument(help="A test_cases folder. By default ./test_cases, or the lab's own.")
    ] = None,
    assignment: AssignmentName = "pacman",
) -> None:
    """Write the answers to the public cases: for Pac-Man, the .sol files of P1 and P3."""
    _write(find_assignment(assignment).answers(cases))


def refresh(
    assignment: Annotated[str, Argument(metavar="NAME", help=ASSIGNMENT_HELP)] = "pacman",
) -> None:
    """After editing an assignment, write its starters, stored answers and handout again."""
    files = find_assignment(assignment).derived_files()
    _write({path: text for path, text in files.items() if not _holds(path, text)})


def starters(
    out: Annotated[Path, Option(metavar="DIR")] = Path(),
    force: _Force = False,
    assignment: AssignmentName = "pacman",
    settings: SettingsFile = None,
) -> None:
    """Cut the starters from the model answer."""
    _write_sources(find_assignment(assignment, read_settings(settings)).starters(), out, force)


def solutions(
    out: Annotated[Path, Option(metavar="FOLDER", help="Where the files go.")],
    force: _Force = False,
    assignment: AssignmentName = "pacman",
    settings: SettingsFile = None,
) -> None:
    """Write the model answer, under this term's variant."""
    _write_sources(find_assignment(assignment, read_settings(settings)).model_answer(), out, force)


def _write_sources(sources: dict[str, str], out: Path, force: bool) -> None:
    files = {out / name: source for name, source in sources.items()}
    for path, source in files.items():
        if not force and path.exists() and not _holds(path, source):
            raise SetupError(f"{path} is already there and differs. Add --force to replace it.")
    _write(files)


def _holds(path: Path, text: str) -> bool:
    return path.is_file() and path.read_bytes() == text.encode()


def _write(files: dict[Path, str]) -> None:
    for path, text in files.items():
        write_atomically(path, text)
    echo(f"Wrote {len(files)} files.")
