"""Keep a released module importable by its old name, wherever it is now."""

from __future__ import annotations

import importlib.util
import sys
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType

# Old name -> new name, both under `grader`. A package's entry covers the modules in it that have none.
MOVED = {
    "authoring": "kits",
    "authoring.answers": "pacman.course.files",
    "authoring.check_plan": "pacman.course.plan",
    "authoring.edits": "kits.edits",
    "authoring.example": "pacman.course.example",
    "authoring.handout": "pacman.course.handout",
    "authoring.handout_page": "kits.handout",
    "authoring.kit": "pacman.course.files",
    "authoring.kit_parts": "kits.shipping",
    "authoring.pacman_offering": "pacman.course.materials",
    "authoring.probe_mining": "pacman.probes.mining",
    "authoring.probe_quality": "pacman.probes.quality",
    "authoring.refresh": "pacman.course.files",
    "authoring.search_tree": "pacman.course.search_tree",
    "authoring.searchers": "pacman.probes.searchers",
    "authoring.starters": "pacman.course.files",
    "lab.assignment": "lab.materials",
    "lab.contained": "student.lab.link",
    "lms.packing": "marking.packing",
    "marking.answer": "student.core.answer",
    "marking.channel": "marking.sandbox.channel",
    "marking.child": "marking.sandbox.child",
    "marking.containment": "marking.sandbox.containment",
    "marking.digest": "student.core.hashing",
    "marking.failures": "student.core.failures",
    "marking.folder": "marking.atomic",
    "marking.ledger": "marking.store.ledger",
    "marking.lone_runner": "marking.sandbox.lone_runner",
    "marking.meter": "marking.sandbox.meter",
    "marking.overrides": "marking.marks.overrides",
    "marking.policy": "marking.marks.policy",
    "marking.scratch": "marking.sandbox.scratch",
    "marking.secret": "marking.store.secret",
    "marking.seeds": "student.core.hashing",
    "marking.session": "marking.sandbox.link",
    "marking.spool": "marking.store.spool",
    "marking.verdict": "marking.assignment",
    "pacman.exact_check": "student.pacman.checks.exact",
    "pacman.games": "student.pacman.checks.referee",
    "pacman.probes.diagnosis": "student.pacman.diagnosis.search",
    "pacman.probes.evidence": "pacman.probes.solving",
    "pacman.probes.trial": "student.pacman.checks.probes",
    "pacman.search_check": "student.pacman.checks.search",
    "pacman.win_check": "student.pacman.checks.wins",
    "reports.message": "student.core.finding",
    "student.arguments": "student.pacman.commands.arguments",
    "student.cases": "student.pacman.cases",
    "student.check": "student.core",
    "student.check.calls": "student.core.link",
    "student.check.exact_part": "student.pacman.checks.exact",
    "student.check.part": "student.core.finding",
    "student.check.process": "student.core.home_link",
    "student.check.run": "student.core.check",
    "student.check.search_part": "student.pacman.checks.search",
    "student.check.win_part": "student.pacman.checks.wins",
    "student.diagnosis": "student.pacman.diagnosis",
    "student.difference": "student.pacman.difference",
    "student.exact": "student.pacman.commands.exact",
    "student.exact_marks": "student.pacman.checks.exact",
    "student.failure": "student.core.tracebacks",
    "student.finding": "student.core.finding",
    "student.layout": "student.pacman.layout",
    "student.moves": "student.pacman.moves",
    "student.outcome": "student.pacman.outcome",
    "student.parsing": "student.pacman.commands.parsing",
    "student.pass_line": "student.core.pass_line",
    "student.progress": "student.core.progress",
    "student.trial_review": "student.pacman.commands.trial_review",
    "student.trials": "student.pacman.commands.trials",
    "student.tutor": "student.pacman.commands.tutor",
    "student.watch.frames": "student.pacman.replay",
    "student.watch.recording": "student.pacman.replay",
    "student.watch.screen": "student.watch.scene_terminal",
    "student.watch.sources": "student.pacman.commands.watch",
    "student.watch.terminal": "student.watch.scene_terminal",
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
