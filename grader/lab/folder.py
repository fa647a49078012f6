"""A lab's folder: its declaration, its model answer, and which of its files are public."""

import ast
import importlib
import re
import sys
import traceback
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path

from grader.course_files import LABS
from grader.kits.sources import cut_starter
from grader.lab.declaration import Lab, Problem
from grader.marking.errors import SetupError
from grader.marking.saved_text import read_saved
from grader.marking.store.database import is_results_folder
from grader.student.home.sources import files_imported
from grader.student.lab.importing import mount
from grader.student.runner.lab_calls import is_problem

HANDOUT_TEMPLATE = "handout.template.md"
_SUFFIXES = (".py", ".txt", ".json", ".csv")
_NOT_PUBLIC = ("lab.py", "private.py", "private", "solutions", "test_cases", "grader.py")
_DECLARED_ENCODING = re.compile(r"\A((?:.*\n)?[ \t]*#.*?coding[:=][ \t]*)[-\w.]+")


class LabFolder:
    """A loaded lab: its declaration, and the files beside it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = path.name.replace("_", "-")
        self.test_cases = path / "test_cases"
        self.lab = _load(path)
        self.files = tuple(f"{problem.id}.py" for problem in self.lab.problems)
        self.points = {problem.id: problem.points for problem in self.lab.problems}

    def problem(self, problem_id: str) -> Problem:
        problems = {problem.id: problem for problem in self.lab.problems}
        if problem_id not in problems:
            raise SetupError(f"There is no problem '{problem_id}'. Choose from: {', '.join(problems)}.")
        return problems[problem_id]

    def fault(self, what: str) -> SetupError:
        return SetupError(f"{self.path / 'lab.py'}: {what}")

    def model_answer(self) -> dict[str, str]:
        return {name: _read(self.path / "solutions" / name) for name in self.files}

    def starters(self) -> dict[str, str]:
        return {name: cut_starter(source) for name, source in self.model_answer().items()}

    @cached_property
    def library(self) -> dict[str, str]:
        """The public files, to put beside the student's code, by names such as "labs/snake/game.py"."""
        files = {}
        for folder, (package, *inner) in self.packages:
            if inner:
                files[f"labs/{package}/__init__.py"] = ""
            module = folder.joinpath(*inner).with_suffix(".py")
            paths = [module] if inner and module.is_file() else self._shipped(folder.joinpath(*inner))
            if not paths:
                raise self.fault(f"it shares '{'.'.join([package, *inner])}', which is not there.")
            files |= {f"labs/{path.relative_to(folder.parent).as_posix()}": _read(path) for path in paths}
        return dict(sorted(files.items()))

    def _shipped(self, folder: Path) -> list[Path]:
        """The public files of a package; of a lab, only those that it lists."""
        public = _public_files(folder)
        if folder != self.path and not (folder / "lab.py").is_file():
            return public
        owner = self if folder == self.path else lab_folder(folder)
        if owner.lab.ships is not None:
            return _only_listed(owner, public, owner.lab.ships)
        if any(path.suffix == ".csv" or is_problem(path.stem.lower()) for path in public):
            raise ships_is_missing(folder)  # Students' code must not be given a class list, or answers.
        return public

    def sources(self) -> dict[str, bytes]:
        """Every file on which a verdict could depend: its own, and those of whatever it shares."""
        return {
            path.relative_to(folder.parent).as_posix(): path.read_bytes()
            for folder, _ in self.packages
            for path in _files(folder)
        }

    @property
    def packages(self) -> list[tuple[Path, list[str]]]:
        """The packages that it shares, then itself: each as its top folder and its name in parts."""
        names = [name.split(".") for name in self.lab.shares]
        beside = [self.path.parent / name[0] for name in names]
        folders = [path if (path / "__init__.py").is_file() else LABS / path.name for path in beside]
        return [*zip(folders, names, strict=True), (self.path, [self.path.name])]


lab_folder = cache(LabFolder)


def _read(path: Path) -> str:
    """The text of one of a lab's files, to be written out again as UTF-8."""
    text = read_saved(path)
    return _DECLARED_ENCODING.sub(r"\1utf-8", text) if path.suffix == ".py" else text


def _files(folder: Path) -> Iterator[Path]:
    """List the code and data in a lab's folder, leaving out results and virtual environments."""
    if is_results_folder(folder):
        raise SetupError(f"{folder} holds both a lab and the results of a marking. Move the results out.")
    for path in sorted(folder.glob("[!.]*")):
        if is_results_folder(path) or (path / "pyvenv.cfg").exists():
            continue
        if path.is_dir() and not path.is_symlink():
            yield from _files(path)
        elif path.suffix in _SUFFIXES and path.is_file():
            yield path


def _public_files(folder: Path) -> list[Path]:
    tops = ((path, path.relative_to(folder).parts[0]) for path in _files(folder))
    return [path for path, top in tops if not (top in _NOT_PUBLIC or is_problem(top.removesuffix(".py")))]


def ships_is_missing(folder: Path) -> SetupError:
    public = sorted({path.relative_to(folder).parts[0] for path in _public_files(folder)} - {"__init__.py"})
    return SetupError(
        f"{folder / 'lab.py'} does not say which files students get. Add `ships` to its Lab(...), and list "
        f"only those that they need: ships={public}"
    )


def _only_listed(lab: LabFolder, public: Sequence[Path], ships: Sequence[str]) -> list[Path]:
    """Raises SetupError if the list names what cannot ship, or lacks a module that students' code needs."""
    folder, listed = lab.path, set()
    for name in ("__init__.py", *ships):
        if not (found := {path for path in public if path.is_relative_to(folder / name)}):
            raise lab.fault(f"it ships '{name}', which is not there, or is never handed out.")
        listed |= found
    unlisted = set(public) - listed
    for path in [*sorted(path for path in listed if path.suffix == ".py"), *folder.glob("solutions/p*.py")]:
        for name in files_imported(ast.parse(_read(path)), path.relative_to(folder.parent).as_posix()):
            if (needed := folder.parent / name.removeprefix("labs/")) in unlisted:
                raise lab.fault(
                    f"{path} imports {needed.relative_to(folder).as_posix()}. Add that to `ships`."
                )
    return sorted(listed)


def _load(path: Path) -> Lab:
    if not (path.name.isidentifier() and (path / "__init__.py").is_file()):
        raise SetupError(f"{path} needs an __init__.py, and a name of letters, digits and _, to be imported.")
    loaded = sys.modules.get(f"labs.{path.name}")
    if loaded and Path(loaded.__path__[0]).resolve() != path:
        raise SetupError(f"{path}: another lab of this name is already loaded, from {loaded.__path__[0]}.")
    for folder in (LABS, path.parent):
        mount(str(folder))
    try:
        lab = getattr(importlib.import_module(f"labs.{path.name}.lab"), "LAB", None)
    except Exception as error:
        raise SetupError(f"{path / 'lab.py'} cannot be loaded.\n{describe_error(error, path)}") from error
    if not isinstance(lab, Lab):
        raise SetupError(f"{path / 'lab.py'} must set LAB = Lab(...).")
    return lab


def describe_error(error: Exception, folder: Path) -> str:
    """Describe an error for a lab's author, with only the steps that led to it within the labs."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).is_relative_to(folder.parent)]
    return "".join([*traceback.format_list(own[-6:]), *traceback.format_exception_only(error)]).rstrip()
