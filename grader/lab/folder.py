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
from grader.marking.store.database import FILE as STORE
from grader.student.core.sources import files_imported
from grader.student.lab.importing import mount
from grader.student.runner.lab_calls import is_problem

HANDOUT_TEMPLATE = "handout.template.md"
_SUFFIXES = (".py", ".txt", ".json", ".csv")
_NOT_PUBLIC = ("lab.py", "private.py", "private", "solutions", "test_cases", "grader.py")
_PACKAGES = re.compile(r"site-packages|node_modules|.*\.egg-info")
_CLASS_LIST = re.compile(rb" -  - |Points Possible|,total,out_of,review")  # Moodle's, Canvas's or our own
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

    def model_answer(self) -> dict[str, str]:
        return {name: _read(self.path / "solutions" / name) for name in self.files}

    def starters(self) -> dict[str, str]:
        return {name: cut_starter(source) for name, source in self.model_answer().items()}

    @cached_property
    def library(self) -> dict[str, str]:
        """The public files, to put beside the student's code, by names such as "labs/snake/game.py"."""
        files = {}
        for folder, (package, *inner) in self._parts():
            if inner:
                files[f"labs/{package}/__init__.py"] = ""
            module = folder.joinpath(*inner).with_suffix(".py")
            paths = [module] if inner and module.is_file() else self._shipped(folder.joinpath(*inner))
            if not paths:
                raise SetupError(
                    f"{self.path / 'lab.py'} shares '{'.'.join([package, *inner])}', which is not there."
                )
            files |= {f"labs/{path.relative_to(folder.parent).as_posix()}": _read(path) for path in paths}
        return dict(sorted(files.items()))

    def _shipped(self, folder: Path) -> list[Path]:
        """The public files of a package; of a lab, only those that it lists."""
        public = _public_files(folder)
        if folder != self.path and not (folder / "lab.py").is_file():
            return public
        ships = (self if folder == self.path else lab_folder(folder)).lab.ships
        return public if ships is None else _only_listed(folder, public, ships)

    def sources(self) -> dict[str, bytes]:
        """Every file on which a verdict could depend: its own, and those of whatever it shares."""
        return {
            path.relative_to(folder.parent).as_posix(): path.read_bytes()
            for folder, _ in self._parts()
            for path in _files(folder)
        }

    def _parts(self) -> list[tuple[Path, list[str]]]:
        """The packages that it shares, then itself: each as its top folder and its name in parts."""
        names = [name.split(".") for name in self.lab.shares]
        beside = [self.path.parent / name[0] for name in names]
        folders = [path if (path / "__init__.py").is_file() else LABS / path.name for path in beside]
        return [*zip(folders, names, strict=True), (self.path, [self.path.name])]


@cache
def lab_folder(path: Path) -> LabFolder:
    return LabFolder(path)


def _read(path: Path) -> str:
    """The text of one of a lab's files, to be written out again as UTF-8."""
    text = read_saved(path)
    return _DECLARED_ENCODING.sub(r"\1utf-8", text) if path.suffix == ".py" else text


def _files(folder: Path, is_private: bool = False) -> Iterator[Path]:
    """List the code and data in a lab's folder, leaving out results, environments and stray files."""
    if _is_results(folder):
        raise SetupError(f"{folder} holds both a lab and the results of a marking. Move the results out.")
    for path in sorted(folder.glob("[!.]*")):
        if _is_results(path) or (path / "pyvenv.cfg").exists() or (not is_private and _is_stray(path)):
            continue
        if path.is_dir() and not path.is_symlink():
            yield from _files(path, is_private or path.name == "private")
        elif path.suffix in _SUFFIXES and path.is_file():
            yield path


def _is_results(path: Path) -> bool:
    return (path / STORE).exists() or ((path / "results.json").exists() and (path / "grades.csv").exists())


def _is_stray(path: Path) -> bool:
    """Whether this is a test, a class list, or a folder of answers: submissions, a kit, a copy of the lab."""
    if path.suffix == ".csv" and path.is_file():
        return bool(_CLASS_LIST.search(path.read_bytes()))
    may_be_tests = path.rglob("*") if path.name == "tests" else [path]
    if _PACKAGES.fullmatch(path.name) or any(map(_is_test, may_be_tests)):
        return True
    is_own = path.name in _NOT_PUBLIC or ((path / "__init__.py").exists() and not (path / "lab.py").exists())
    return not is_own and any(path.rglob("[pP][0-9].py"))


def _is_test(path: Path) -> bool:
    return path.name == "conftest.py" or (path.match("test_*.py") and b"def test_" in path.read_bytes())


def _public_files(folder: Path) -> list[Path]:
    tops = {path: path.relative_to(folder).parts[0] for path in _files(folder)}
    hidden = {top for top in tops.values() if top in _NOT_PUBLIC or is_problem(top.removesuffix(".py"))}
    return [path for path, top in tops.items() if top not in hidden]


def _only_listed(folder: Path, public: Sequence[Path], ships: Sequence[str]) -> list[Path]:
    """Raises SetupError if the list names what cannot ship, or lacks a module that students' code needs."""
    listed = set()
    for name in ("__init__.py", *ships):
        if not (found := {path for path in public if path.is_relative_to(folder / name)}):
            raise SetupError(
                f"{folder / 'lab.py'} ships '{name}', which is not there, or is never handed out."
            )
        listed |= found
    unlisted = {path for path in public if path.suffix == ".py"} - listed
    for importer in (
        path for path in (*sorted(listed), *folder.glob("solutions/p*.py")) if path.suffix == ".py"
    ):
        for name in files_imported(
            ast.parse(_read(importer)), importer.relative_to(folder.parent).as_posix()
        ):
            if (needed := folder.parent / name.removeprefix("labs/")) in unlisted:
                name = needed.relative_to(folder).as_posix()
                raise SetupError(f"{importer} imports {name}. Add that to `ships` in {folder / 'lab.py'}.")
    return sorted(listed)


def _load(path: Path) -> Lab:
    if not (path.name.isidentifier() and (path / "__init__.py").is_file()):
        raise SetupError(
            f"{path} is imported as a package: it needs an __init__.py, and a name of letters, digits and _."
        )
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
