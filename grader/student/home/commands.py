"""The command lines of `check` and `pack`."""

from __future__ import annotations

import argparse
import os
import sys
import zipfile
from collections.abc import Callable, Sequence

from grader.student.core.plan import Plan, ProblemPlan, is_named
from grader.student.core.versions import RUNNING
from grader.student.home.check import Kit, check
from grader.student.home.course import SIGNATURE, kit_settings, record_of
from grader.student.home.kit import KIT_FOLDER, UsageError
from grader.student.home.sources import missing_file, read_submission, wrong_kinds_in
from grader.student.text import read_files

ZIP_NAME = "submission.zip"

FindKit = Callable[[str], Kit]  # given the folder with the student's files


def check_command(argv: list[str], find_kit: FindKit) -> int:
    parser = command_parser("check", "Run every public check, and estimate the mark.")
    parser.add_argument("problems", nargs="*", metavar="PROBLEM", help="such as p1; by default all of them")
    parser.add_argument("--json", action="store_true", help="print the result as one object, for programs")
    arguments = parser.parse_intermixed_args(argv)
    kit = find_kit(arguments.folder or os.curdir)
    words = " ".join(arguments.problems).replace(",", " ").split()
    only = [problem_named(word, kit.plan).id for word in words]
    folder, files = find_files(arguments.folder, kit.plan)
    passed = check(files, kit, folder, only, arguments.json)
    return 0 if all(passed.values()) else 1


def pack_command(argv: list[str], find_kit: FindKit) -> int:
    """Write the zip and test it. Succeeds once it is written: unfinished work can be submitted too."""
    parser = command_parser("pack", f"Write {ZIP_NAME} into the current folder, and test it.")
    named = parser.parse_args(argv).folder
    kit = find_kit(named or os.curdir)
    plan, (folder, files) = kit.plan, find_files(named, kit.plan)
    if missing := [name for name in plan.files if name not in files]:
        heading = f"Nothing was written, because {folder} has no {', '.join(missing)}."
        advice = dict.fromkeys(missing_file(name, folder, plan) for name in missing)
        raise UsageError("\n".join([heading, *advice]))
    path = os.path.abspath(ZIP_NAME)
    documents, notes, lacking = _for_parts(folder, plan)
    _write_zip(path, {**documents, **files})
    helpers = f", with your {', '.join(more)}" if (more := sorted(set(files) - set(plan.files))) else ""
    print(f"Wrote {path}{helpers}. Testing it in a clean folder.\n", flush=True)
    with zipfile.ZipFile(path) as archive:
        results = check({name: archive.read(name) for name in files}, kit.for_pack or kit, folder)
    _write_zip(path, {**documents, **files}, [problem for problem in results if results[problem]])
    for note in notes:
        print(f"\n{note}")
    if not all(results.values()):
        print("\nSome checks failed. If you change a file, pack again.")
    if lacking:
        print(f"\nYour zip is not complete. Put {' and '.join(lacking)} in {folder}")
    print("Then run this again: python -m grader pack" if lacking else f"\nUpload {path}")
    return 0


def _for_parts(folder: str, plan: Plan) -> tuple[dict[str, bytes], list[str], list[str]]:
    """Read the files that the hand-marked parts name, with a note on each part, and the names not found."""
    present = sorted(name for name in os.listdir(folder) if name != ZIP_NAME and not name.startswith("."))
    documents, notes, lacking = {}, [], []
    for part in plan.parts or ():
        found = read_files(folder, (name for name in present if is_named(name, part.files)))
        documents.update(found)
        note = f"{part.title} ({part.points:g} points) is marked by hand."
        note += f" Packed: {', '.join(found)}." if found else ""
        if missing := [each for each in part.files if not any(is_named(name, [each]) for name in found)]:
            note += f" MISSING: {', '.join(missing)}"
            lacking += [each.replace(".*", ".pdf (or another type of file)") for each in missing]
        notes.append(note)
    return documents, notes, lacking


def command_parser(command: str, description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"python -m grader {command}", description=description)
    parser.add_argument("--folder", metavar="DIR", help="where your files are; by default the current folder")
    return parser


def problem_named(word: str, plan: Plan) -> ProblemPlan:
    """The problem that `p5`, `P5.py` or `5` means."""
    for problem in plan.problems:
        if problem.id == "p" + word.lower().removeprefix("p").removesuffix(".py"):
            return problem
    known = ", ".join(problem.id for problem in plan.problems)
    raise UsageError(f"There is no problem {word!r}. Choose from: {known}.")


def find_files(named: str | None, plan: Plan) -> tuple[str, dict[str, bytes]]:
    """The student's folder, and the files in it that they would submit."""
    candidates = [named] if named else [os.curdir, KIT_FOLDER]
    for folder in map(os.path.abspath, candidates):
        if files := read_submission(folder, plan):
            return folder, files
    heading = f"{os.path.abspath(candidates[0])} has none of these files: {', '.join(plan.files)}."
    raise UsageError("\n".join([heading, *wrong_kinds_in(candidates[0], plan, plan.files)]))


def _write_zip(path: str, files: dict[str, bytes], passed: Sequence[str] = ()) -> None:
    """Write the zip in one step, so that an earlier one stays whole until then.

    Its comment says what passed here, so that the marker asks a person if that fails there.
    """
    trial = " ".join([RUNNING, sys.platform, *passed])
    with zipfile.ZipFile(f"{path}.tmp", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = (SIGNATURE + record_of(kit_settings(), trial=trial)).encode("ascii")
        for name, source in files.items():
            archive.writestr(name, source)
    os.replace(f"{path}.tmp", path)
