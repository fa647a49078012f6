"""Play an instructor at random. Each uploaded grade must be the one that a small model gives, or be held.

For a long run, set TERMS, as in: TERMS=300 pytest tests/workflow/test_an_instructors_term.py
"""

import os
import shutil
from dataclasses import dataclass, field, replace
from itertools import count

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.desk.course import NIM, RIGHT, done
from tests.fixtures.downloads import SUBMITTED, as_csv, read_csv, worksheet_rows, write
from tests.helpers import pacgrade

CODE = {
    "right": RIGHT,
    "right too": RIGHT | {"p2.py": RIGHT["p2.py"] + "# Sent again.\n"},
    "slip": RIGHT | {"p1.py": RIGHT["p1.py"].replace("total != 0", "total == 0")},
    "half": RIGHT | {"p2.py": (NIM / "p2.py").read_text()},
}
MAXIMUM = 50  # in Moodle


@dataclass(frozen=True)
class Rules:
    p2: int = 60
    report: int = 10
    slip_cost: float = 0.2
    late: int = 10

    def out_of(self, problem):
        return {"p1": 40, "p2": self.p2, "report": self.report}[problem]

    @property
    def maximum(self):
        return 40 + self.p2 + self.report

    def automatic(self, code, problem):
        """The share that some code earns. A slip in p1 costs nothing in p2, which is marked with ours."""
        lost = {("slip", "p1"): self.slip_cost, ("half", "p2"): 1}
        return None if problem == "report" else 1 - lost.get((code, problem), 0)

    def __str__(self):
        return f"""
            weights.p2 = {self.p2}
            slips.cost = {self.slip_cost}
            late.percent_per_day = {self.late}
            part = [{{ id = "report", title = "Report", points = {self.report}, files = ["report.txt"] }}]
        """


@dataclass(frozen=True)
class Work:
    code: str
    days_late: int | None = 0  # None if the worksheet is older than the work
    sent_again: str | None = None  # by `remark --files`
    was_called: tuple[int, ...] = ()
    has_lost_files_sent_again: bool = False  # to a newer download

    @property
    def marked(self):
        return self.sent_again or self.code


@dataclass(frozen=True)
class Ruling:
    student: int
    problem: str  # or "adjustment"
    amount: float  # a share of the problem, or the points that are added
    code: str
    automatic: float | None = None  # or, for an adjustment, the maximum


@dataclass
class Model:
    """What the folder should hold. It knows nothing of pacgrade's code."""

    rules: Rules
    students: dict[int, Work]
    rulings: list[Ruling] = field(default_factory=list)
    ever_sent_again: set[int] = field(default_factory=set)

    def grade(self, id):
        """None if it must be held."""
        work, shares = self.students[id], {}
        for problem in ("p1", "p2", "report"):
            shares[problem] = automatic = self.rules.automatic(work.marked, problem)
            for ruling in [each for each in self.rulings if (each.student, each.problem) == (id, problem)][
                -1:
            ]:
                has_moved = ruling.code != work.marked or automatic not in (ruling.automatic, ruling.amount)
                shares[problem] = None if has_moved and problem != "report" else ruling.amount
        adjustments = [each for each in self.rulings if (each.student, each.problem) == (id, "adjustment")]
        if (
            None in shares.values()
            or any((each.code, each.automatic) != (work.marked, self.rules.maximum) for each in adjustments)
            or work.has_lost_files_sent_again
            or (work.days_late is None and self.rules.late)
            or {*(each.student for each in self.rulings), *self.ever_sent_again} & set(work.was_called)
        ):
            return None
        out_of = self.rules.maximum
        total = sum(share * self.rules.out_of(problem) for problem, share in shares.items())
        total *= 1 - (work.days_late or 0) * self.rules.late / 100
        return max(0, min(out_of, total + sum(each.amount for each in adjustments))) * MAXIMUM / out_of


def write_download(folder, students):
    shutil.rmtree(folder / "download", ignore_errors=True)
    for id, work in students.items():
        write(
            folder / f"download/Placeholder_{id}_assignsubmission_file", CODE[work.code] | {"report.txt": "."}
        )
    statuses = {0: SUBMITTED, 2: "Submitted for grading - 1 day 5 hours late -  - "}
    rows = ((id, "Placeholder", statuses[work.days_late]) for id, work in students.items())
    write(folder / "sheet.csv", as_csv(worksheet_rows(*rows, maximum=f"{MAXIMUM}.00")))


CLASS = {11: Work("right"), 12: Work("slip", 2), 13: Work("half"), 14: Work("right too")}
OTHER_RULES = {"slip_cost": 0.3, "p2": 30, "report": 20, "late": 0}
APPEAL = Ruling(12, "p1", 0.5, "slip", 0.8)
place = st.integers(0, len(CLASS) - 1)
decision = {
    "place": place,
    "problem": st.sampled_from(["p1", "p2", "report"]),
    "share": st.sampled_from([0.5, 0, 1]),
}


class Instructor(RuleBasedStateMachine):
    def __init__(self, start, folder):
        super().__init__()
        self.folder, self.numbers = shutil.copytree(start, folder, dirs_exist_ok=True), count(20)
        self.out = self.folder / "out"
        self.in_file, self.in_download = Rules(), dict(CLASS)
        self.left = {}  # the code of each id that has gone
        self.sent_again = {}  # by student and the downloaded code that it replaces
        self.model = Model(Rules(), dict(CLASS), [*(Ruling(id, "report", 1, "") for id in CLASS), APPEAL])

    def marked_student(self, place):
        return list(self.model.students.items())[place]

    @rule(change=st.sampled_from(list(OTHER_RULES)), then_mark=st.sampled_from([True, False]))
    def edit_the_settings(self, change, then_mark):
        usual, other = getattr(Rules(), change), OTHER_RULES[change]
        self.in_file = replace(
            self.in_file, **{change: other if getattr(self.in_file, change) == usual else usual}
        )
        write(self.folder / "settings.toml", str(self.in_file))
        if then_mark:
            self.mark(source=False, settings=True, worksheet=False, only=False)

    @rule(place=place, code=st.sampled_from(list(CODE)), days_late=st.sampled_from([0, 2]))
    def download_a_resubmission(self, place, code, days_late):
        id = list(self.in_download)[place]
        if code != self.in_download[id].code:
            self.in_download[id] = Work(code, days_late)
            write_download(self.folder, self.in_download)

    @precondition(lambda self: self.in_download.keys() == self.model.students.keys())
    @rule(place=place)
    def download_a_student_under_a_new_id(self, place):
        self.in_download[next(self.numbers)] = self.in_download.pop(list(self.in_download)[place])
        write_download(self.folder, self.in_download)

    @rule(source=st.booleans(), settings=st.booleans(), worksheet=st.booleans(), only=st.booleans())
    def mark(self, source, settings, worksheet, only):
        options = [self.folder / "download"] * source + ["--only", "p1"] * only
        options += ["--settings", self.folder / "settings.toml"] * settings
        model, gone = self.model, self.model.students.keys() - self.in_download.keys()
        worksheet = worksheet or bool(gone)
        options += ["--worksheet", self.folder / "sheet.csv", "--drop-missing"] * worksheet
        done("mark", "--out", self.out, *options)
        model.rules, before = self.in_file if settings else model.rules, model.students
        model.students = {}
        for id, work in self.in_download.items():
            old = before.get(id) or Work(
                "", was_called=tuple(x for g in gone for x in (g, *before[g].was_called))
            )
            is_same = old.code == work.code
            days_late = work.days_late if worksheet else old.days_late if is_same else None
            sent_again = self.sent_again.get((id, work.code))
            has_lost = not sent_again and any(
                i == id and c != work.code for (i, _), c in self.sent_again.items()
            )
            alike = [each for each, code in self.left.items() if code == work.code and id not in before]
            model.students[id] = Work(work.code, days_late, sent_again, (*old.was_called, *alike), has_lost)
        self.left |= {id: before[id].code for id in gone}

    @rule(place=place, code=st.sampled_from(["right", "slip", "half"]))
    def mark_files_that_came_by_email(self, place, code):
        id, work = self.marked_student(place)
        done("remark", self.out, id, "--files", write(self.folder / f"email{next(self.numbers)}", CODE[code]))
        for key in [key for key in self.sent_again if key[0] == id]:
            del self.sent_again[key]
        self.sent_again[id, work.code] = code
        self.model.students[id] = replace(work, sent_again=code, has_lost_files_sent_again=False)
        self.model.ever_sent_again.add(id)

    @rule(**decision)
    def override(self, place, problem, share, folder=None):
        (id, work), rules = self.marked_student(place), self.model.rules
        points = share * rules.out_of(problem)
        done(
            "override",
            folder or self.out,
            id,
            "--problem",
            problem,
            "--points",
            points,
            "--reason",
            "Agreed.",
        )
        self.model.rulings.append(
            Ruling(id, problem, share, work.marked, rules.automatic(work.marked, problem))
        )

    @rule(place=place, points=st.sampled_from([-5, 3]))
    def adjust(self, place, points):
        id, work = self.marked_student(place)
        done("adjust", self.out, id, "--points", points, "--reason", "Agreed.")
        self.model.rulings.append(Ruling(id, "adjustment", points, work.marked, self.model.rules.maximum))

    @precondition(lambda self: self.model.rulings)
    @rule()
    def undo(self):
        done("undo", self.out)
        self.model.rulings.pop()

    def copy(self):
        return shutil.copytree(self.out, self.folder / f"colleague{next(self.numbers)}/out")

    @rule()
    def go_on_with_a_copy(self):
        self.out = self.copy()

    @rule(**decision)
    def decide_on_a_copy_and_merge(self, place, problem, share):
        self.override(place, problem, share, copy := self.copy())
        done("merge", self.out, copy)

    @rule()
    def lose_the_decisions_and_restore_them(self):
        (self.out / "overrides.toml").write_text("")
        assert pacgrade("mark", "--out", self.out).exit_code == pacgrade("review", self.out).exit_code == 2
        self.each_upload_is_right()
        shutil.copy(self.out / "backup/overrides.toml", self.out)

    @invariant()
    def each_upload_is_right(self):
        rows = read_csv(self.out / "moodle/worksheet.csv")
        uploaded = {int(row["Identifier"].split()[1]): float(row["Grade"]) for row in rows}
        grades = {id: self.model.grade(id) for id in self.model.students}
        assert uploaded == pytest.approx({id: g for id, g in grades.items() if g is not None}, abs=0.01)


@pytest.mark.parametrize("terms", [1, pytest.param(int(os.environ.get("TERMS", 10)), marks=pytest.mark.slow)])
def test_each_uploaded_grade_is_the_models_and_only_those_in_doubt_are_held(tmp_path_factory, terms):
    start = tmp_path_factory.mktemp("start")
    write_download(start, CLASS)
    options = "--worksheet", start / "sheet.csv", "--settings", write(start / "settings.toml", str(Rules()))
    done("mark", start / "download", "--out", start / "out", "--assignment", NIM, "--secret", "s", *options)
    for id in CLASS:
        done("override", start / "out", id, "--problem", "report", "--points", 10, "--reason", "Read.")
    done("override", start / "out", 12, "--problem", "p1", "--points", 20, "--reason", "Appealed.")

    def instructor():
        played = Instructor(start, tmp_path_factory.mktemp("term"))
        done("mark", played.folder / "download", "--out", played.out)  # So that it remembers this download.
        return played

    run_state_machine_as_test(instructor, settings=settings(max_examples=terms, stateful_step_count=25))
