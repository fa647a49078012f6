"""`[alpha_beta] share` gives part of P5 to pruning. An unjustified cut is shown whatever the setting."""

import json
import zipfile
from functools import cache

import pytest

from grader.assignments import find_assignment
from grader.kits.sources import Edit, edited
from grader.marking.errors import SetupError
from grader.marking.judging.jobs import mark_class
from grader.marking.kit_record import compare_kits
from grader.marking.limits import Limits
from grader.marking.settings import Settings
from grader.marking.submission import Submission
from grader.student.core.finding import HELD_BACK, Finding, picture
from grader.student.home.course import SIGNATURE, record_of
from tests.fixtures.catalogue.pruning import (
    CARELESS_WHEN_SAFE,
    GHOSTS_AS_RIVALS,
    RIGHT,
    TOO_LITTLE,
    UNREADABLE,
    UNSOUND,
)
from tests.helpers import AS_IT_STANDS, ROOT, findings, mark, pacgrade, run_python


def settings(share=0.25, **more):
    return Settings.model_validate({"alpha_beta": {"share": share}, **more})


@cache
def p5(share=0.25):
    return find_assignment("pacman", settings(share)).build("test", None, ["p5"])


def marked(files, limits=AS_IT_STANDS):
    submission = Submission("s", "s", {name: text.encode() for name, text in files.items()})
    return mark_class(p5(), [submission], 1, limits)[0]


def losses(result):
    return {code: each.points_lost for code, each in findings(result, "p5").items() if each.points_lost}


@pytest.mark.slow
@pytest.mark.parametrize("style", RIGHT)
def test_right_alpha_beta_in_any_style_earns_the_share(style):
    result = marked(RIGHT[style])
    assert (result.total, result.review, "prunes" in findings(result, "p5")) == (20, [], True)


@pytest.mark.slow
@pytest.mark.parametrize("name", TOO_LITTLE)
def test_a_search_that_skips_too_little_loses_just_the_share_and_is_shown_where(name):
    result = marked(TOO_LITTLE[name])
    assert (losses(result), result.review) == ({"too-little-pruning": 5}, [])
    assert findings(result, "p5")["too-little-pruning"].place.file == "p5.py"


@pytest.mark.slow
@pytest.mark.parametrize("name", UNSOUND)
def test_unsound_pruning_does_not_earn_the_share_and_is_located(name):
    result = marked(UNSOUND[name])
    found = findings(result, "p5")
    assert result.total <= 15 and "prunes" not in found
    assert any(each.place and each.points_lost for each in found.values())


@pytest.mark.slow
@pytest.mark.parametrize("name", UNREADABLE)
def test_where_pruning_cannot_be_judged_the_share_waits_for_a_person(name):
    result = marked(UNREADABLE[name])
    assert (result.total, [item.code for item in result.review]) == (15, ["pruning-not-checked"])
    assert findings(result, "p5")["pruning-not-checked"].held_back


@pytest.mark.slow
def test_without_the_setting_a_cut_that_changes_the_roots_value_is_a_fault_though_no_move_is_wrong():
    result = mark(CARELESS_WHEN_SAFE, "p5")
    found = findings(result, "p5")
    assert losses(result) == {"pruning-changes-value": 4} and "wrong" not in found["search-read"].message
    assert "alpha + 35" in found["pruning-changes-value"].place.source


@pytest.mark.slow
def test_without_the_setting_pruning_between_two_ghosts_is_a_fault_at_the_ghosts_cut():
    result = mark(GHOSTS_AS_RIVALS, "p5")
    assert losses(result) == {"pruning-changes-value": 4}
    assert "best <= bound" in findings(result, "p5")["pruning-changes-value"].place.source


def test_the_words_on_held_back_points_do_not_part_a_board_from_its_heading():
    finding = Finding("cut", "On this board:", 1, (picture("%P W%"),), held_back=True)
    assert finding.message == f"{HELD_BACK}\nOn this board:\n%P W%"


@pytest.mark.slow
def test_without_the_setting_a_cut_that_is_not_proved_to_do_harm_is_shown_and_costs_nothing():
    result = mark(UNSOUND["tries three moves at most"], "p5")
    assert (result.total, result.review) == (20, [])
    assert findings(result, "p5")["cut-not-justified"].place.file == "p5.py"


@pytest.mark.slow
def test_a_fault_takes_its_part_of_the_share_and_a_proved_edit_changes_nothing():
    files = edited(
        TOO_LITTLE["a cache, and a window that never cuts"], Edit("p5.py", "= k * len", "= (k + 1) * len")
    )
    files["p5.py"] = files["p5.py"].replace("@functools.cache\n", "")
    result = marked(files, Limits(search_for_slips=True))
    assert losses(result) == {"too-deep": 3, "too-little-pruning": 5}


def test_a_blank_answer_is_not_sent_to_review_for_its_pruning():
    result = marked(find_assignment("pacman", settings()).starters())
    assert (losses(result), result.review) == ({"not-written": 20}, [])


def test_only_the_minimax_verdict_is_stored_under_the_share():
    def fingerprints(share):
        problems = find_assignment("pacman", settings(share)).build("test", None, ()).problems
        return {(problem.id, problem.fingerprint) for problem in problems}

    assert {id for id, _ in fingerprints(0) ^ fingerprints(0.25) ^ fingerprints(0.5) ^ fingerprints(1)} == {
        "p5"
    }
    assert fingerprints(0.25) != fingerprints(0.5)


@pytest.mark.parametrize(
    ("assignment", "more", "cause"),
    [
        ("pacman-2023", {}, "there are none"),
        ("pacman", {"course": {"problems": ["p1", "p6"]}}, "there are none"),
        ("pacman", {"line": [{"problem": "p5", "case": 3, "k": 6, "points": 16}]}, "leave only 4"),
        ("snake", {}, "is for Pac-Man"),
    ],
)
def test_a_share_of_points_that_are_not_there_is_refused(assignment, more, cause):
    with pytest.raises(SetupError, match=cause):
        find_assignment(assignment, settings(**more))


def test_work_from_a_kit_that_did_not_ask_for_pruning_goes_to_review():
    packed = Submission("s", "s", {}, zip_comment=SIGNATURE + record_of({}))
    (submission,), _ = compare_kits([packed], find_assignment("pacman", settings()).shaping, is_meant=False)
    assert "alpha_beta.share is not set in the kit, and 0.25 here" in submission.findings[0].question


@pytest.mark.slow
def test_the_kit_and_the_model_answer_follow_the_setting(tmp_path):
    file, kit = tmp_path / "course.toml", tmp_path / "kit.zip"
    file.write_text('[course]\nproblems = ["p5"]\n[alpha_beta]\nshare = 0.25\n')
    assert pacgrade("kit", "--settings", file, "--out", kit).exit_code == 0
    zipfile.ZipFile(kit).extractall(tmp_path)
    (folder,) = (path.parent for path in tmp_path.rglob("p5.py"))
    assert "It earns 5 of the problem's points" in (folder / "handout.md").read_text("utf-8")
    assert "Use alpha-beta pruning" in (folder / "p5.py").read_text("utf-8")

    def points_at_home(files):
        for name, source in files.items():
            (folder / name).write_text(source, "utf-8")
        return json.loads(run_python("-m", "grader", "check", "--json", cwd=folder).stdout)["total"]

    assert points_at_home(find_assignment("pacman", settings()).model_answer()) == 20
    assert points_at_home(TOO_LITTLE["plain minimax"]) == 15


def test_without_the_setting_no_starter_or_handout_asks_for_it():
    handout = (ROOT / "docs" / "handout.md").read_text("utf-8")
    for text in (handout, *find_assignment("pacman").starters().values()):
        assert "beta" not in text.lower()
