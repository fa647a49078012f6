"""Items that only Pac-Man has: points that are held back, and work of another edition."""

import re

import pytest

from grader.course_files import model_answer
from grader.kits.sources import edited, write_submission
from grader.pacman.course.example import COUNTS_DOTS_ON_SHOW, GHOSTS_SPARE_PACMAN
from tests.desk.course import done, feedback
from tests.fixtures.desk import signed_in
from tests.fixtures.downloads import write
from tests.helpers import students

OTHER_EDITION = "\n\ndef reflex_play_single_ghost(problem, verbose):\n    return play(problem)\n"


@pytest.fixture
def marked(tmp_path):
    def mark(files, only):
        write_submission(tmp_path / "s", files)
        options = "--secret", "test", "--settings", write(tmp_path / "t", "slips.search = false")
        done("mark", tmp_path / "s", "--out", tmp_path / "out", "--only", only, *options)
        return tmp_path / "out"

    return mark


def test_after_a_decision_nothing_is_said_to_be_held_back(marked, serve):
    out = marked(edited(model_answer(), GHOSTS_SPARE_PACMAN), "p2")
    assert "held back" in feedback(out, "s")
    with signed_in(serve(out), "Ann") as client:
        assert "Release the 15 held back" in client.get("/item?student=s&problem=p2").text
        assert "the same as the result" in client.get("/games?student=s&problem=p2&number=1").text
        for choice, is_cleared in ((["--keep"], False), (["--points", 9], False), (["--points", 15], True)):
            done("override", out, "s", "--problem", "p2", *choice, "--reason", "We read it.")
            assert not re.search("held back|may change", feedback(out, "s"))
            assert ("Random ghosts give" not in feedback(out, "s")) == is_cleared
        assert "Random ghosts give" in client.get("/item?student=s&problem=p2").text


def test_work_of_another_edition_is_one_item_and_can_be_marked_as_that(marked, serve):
    files = model_answer()
    files["p2.py"] = files["p2.py"].replace("def better_play_single_ghosts", "def play") + OTHER_EDITION
    files["p4.py"] = "def reflex_play_multiple_ghosts(problem, verbose):\n    return '', ''\n"
    out = marked(files, "p2,p4")
    assert [(item["problem"], item["code"]) for item in students(out)["s"]["review"]] == [
        (None, "other-edition")
    ]
    assert "--assignment" not in feedback(out, "s")
    with signed_in(serve(out), "Ann") as client:
        assert re.search('"line here">.*>reflex_play_single_ghost<', client.get("/item?student=s").text)
    done("remark", out, "s", "--assignment", "pacman-2023")
    assert (students(out)["s"]["total"], students(out)["s"]["review"]) == (15, [])
    files["p1.py"] += "# sent again\n"
    assert students(marked(files, "p2,p4"))["s"]["total"] == 15
    done("undo", out)
    assert students(out)["s"]["total"] == 0


@pytest.mark.slow
def test_each_game_is_listed_with_how_it_ended(marked, serve):
    def tally(problem):
        lines = re.findall(r"(?m)^ *(\d+)  (\w[^/\n]*)$", done("game", out, "s", problem))
        return {outcome.partition(":")[0]: int(count) for count, outcome in lines}

    out = marked(edited(model_answer(), COUNTS_DOTS_ON_SHOW), "p1,p4")
    assert set(tally("p1")) >= {"right", "wrong transcript"}
    assert "wrong transcript: A ghost hides the food" in done("game", out, "s", "p1")
    assert set(games := tally("p4")) == {"won", "lost", "rule broken"}
    with signed_in(serve(out), "Ann") as client:
        page = client.get("/games?student=s&problem=p4&outcome=lost").text
    assert re.findall('class="chip">(.*?)<', page) == ["lost"] * games["lost"]
