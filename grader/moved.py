"""Keep a released module importable by its old name, wherever it is now."""

from __future__ import annotations

import importlib.util
import sys
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType

# Where released modules are now, and what they were called; all under `grader`. A * keeps the last word.
# A package's entry covers the modules in it that have none.
_NEW_AND_OLD = {
    "commands.appeals": "commands.watch",
    "commands.authoring": "commands.gradescope commands.kit",
    "commands.common": "commands.errors commands.options",
    "commands.mark": "commands.similarity",
    "kits": "authoring",
    "kits.building": "authoring.handout_page authoring.kit_parts",
    "kits.sources": "authoring.edits",
    "lab.derived": "lab.handout",
    "lab.judge": "lab.check_judges",
    "lab.materials": "lab.assignment",
    "marking.assignment": "marking.verdict",
    "marking.jobs": "marking.judging",
    "marking.marks.*": "marking.overrides marking.policy",
    "marking.sandbox.*": "marking.channel marking.child marking.containment marking.meter marking.scratch",
    "marking.sandbox.link": "marking.session",
    "marking.sandbox.meter": "marking.lone_runner",
    "marking.store.*": "marking.ledger marking.spool",
    "marking.store.ledger": "marking.secret",
    "marking.writing": "lms.packing marking.folder",
    "pacman.calibration": "pacman.baseline",
    "pacman.course.*": "authoring.example authoring.handout authoring.search_tree",
    "pacman.course.files": "authoring.answers authoring.check_plan authoring.kit authoring.refresh "
    "authoring.starters",
    "pacman.course.materials": "authoring.pacman_offering",
    "pacman.probes.mining": "authoring.probe_mining",
    "pacman.probes.quality": "authoring.probe_quality authoring.searchers",
    "pacman.probes.solving": "pacman.probes.evidence",
    "reports.class_page": "reports.review_queue",
    "reports.spreadsheet": "reports.grades",
    "student.chart": "student.chart_axis",
    "student.core": "student.check",
    "student.core.*": "marking.answer student.finding student.pass_line student.progress",
    "student.core.answer": "marking.failures",
    "student.core.check": "student.check.run",
    "student.core.finding": "reports.message student.check.part",
    "student.core.hashing": "marking.digest marking.seeds",
    "student.core.home_link": "student.check.process",
    "student.core.link": "student.check.calls",
    "student.core.tracebacks": "student.failure",
    "student.lab.link": "lab.contained",
    "student.pacman.*": "student.cases student.diagnosis student.difference student.layout student.moves "
    "student.outcome",
    "student.pacman.checks.exact": "pacman.exact_check student.check.exact_part student.exact_marks",
    "student.pacman.checks.probes": "pacman.probes.trial",
    "student.pacman.checks.referee": "pacman.games",
    "student.pacman.checks.search": "pacman.search_check student.check.search_part",
    "student.pacman.checks.wins": "pacman.win_check student.check.win_part",
    "student.pacman.commands.*": "student.arguments student.exact student.trials student.tutor",
    "student.pacman.commands.exact": "student.parsing",
    "student.pacman.commands.trials": "student.trial_review",
    "student.pacman.commands.watch": "student.watch.sources",
    "student.pacman.diagnosis.search": "pacman.probes.diagnosis",
    "student.pacman.replay": "student.watch.frames student.watch.recording",
    "student.runner.lab_calls": "student.runner.siblings",
    "student.watch.scene_terminal": "student.watch.screen student.watch.terminal",
}
MOVED = {
    old: new.replace("*", old.split(".")[-1]) for new, olds in _NEW_AND_OLD.items() for old in olds.split()
}


class MovedModule:
    """An import hook that answers an old name with the very module that has the new one."""

    def __init__(self, name: str) -> None:
        self._name = name

    @classmethod
    def find_spec(cls, name: str, *where: object) -> ModuleSpec | None:
        top, _, old = name.partition(".")
        package, _, module = old.rpartition(".")
        new = MOVED.get(old) or (package in MOVED and f"{MOVED[package]}.{module}")
        if top != "grader" or not new or not importlib.util.find_spec(f"grader.{new}"):
            return None
        return ModuleSpec(name, cls(f"grader.{new}"))  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """The usual empty module will do, since it is replaced at once."""

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(self._name)

    def get_code(self, name: str) -> CodeType:
        """What `python -m` runs."""
        return importlib.util.find_spec(self._name).loader.get_code(self._name)  # type: ignore[union-attr, no-any-return]
