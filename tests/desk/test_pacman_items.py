"""Items that only Pac-Man has: points that are held back, and work of another edition."""

import re

import pytest

from grader.course_files import model_answer
from grader.kits.sources import edited, write_submission
from grader.marking.store.locks import locked
from grader.pacman.course.example import GHOSTS_SPARE_PACMAN
from tests.desk.course import done, feedback
from tests.fixtures.catalogue.wrong import COUNTS_DOTS_ON_SHOW
from tests.fixtures.desk import served, settled, signed_in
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
            assert ("less often than random ghosts" not in feedback(out, "s")) == is_cleared
        assert "less often than random ghosts" in client.get("/item?student=s&problem=p2").text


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
def test_an_edition_that_fails_or_is_stopped_holds_the_grade_and_the_next_desk_finishes_it(marked):
    def accept(client):
        (version,) = re.findall('data-page-version="(.*?)"', client.get("/item?student=s").text)
        return client.post("/remark?student=s", data={"page_version": version, "edition": "pacman-2023"})

    def standing():
        return students(out)["s"]["total"], [item["code"] for item in students(out)["s"]["review"]]

    files = model_answer()
    files["p2.py"] = files["p2.py"].replace("def better_play_single_ghosts", "def play") + OTHER_EDITION
    out = marked(files, "p2")
    with served(out) as (_, address), signed_in(address, "Ann") as client:
        with locked(out, "marking"):
            accept(client).raise_for_status()
            assert "could not be marked as pacman-2023" in settled(client)["markings"]
        done("override", out, "s", "--keep", "--reason", "This does not let the grade go.")
        assert standing() == (None, ["edition-not-marked"])
        accept(client).raise_for_status()
        assert "being marked already" in accept(client).json()["error"]
    assert standing() == (None, ["edition-not-marked"])
    with served(out) as (_, address), signed_in(address, "Ann") as client:
        assert "was marked as pacman-2023" in settled(client)["markings"]
    assert standing() == (15, [])
    assert done("history", out).count("marked as pacman-2023") == 1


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
        assert "<small>case 1</small>" in client.get("/games?student=s&problem=p1").text
    assert re.findall('class="chip">(.*?)<', page) == ["lost"] * games["lost"]


@pytest.mark.slow
@pytest.mark.usefixtures("no_reports")
def test_the_games_that_were_counted_are_those_of_the_evidence(marked, serve, sit_down):
    out = marked(model_answer(), "p2")
    (wins,) = (
        each for each in students(out)["s"]["problems"]["p2"]["findings"] if each["code"] == "win-rate"
    )
    tab = sit_down(serve(out), viewport={"width": 900, "height": 500})
    tab.goto("/games?student=s&problem=p2")
    games, won = tab.locator("#wins .tabs b").all_text_contents()[:2]
    assert f"{won} of {games} games" in wins["message"]
    assert tab.locator("#ghosts li").count() > 0
    tab.locator("#wins li").get_by_text("case 1").first.click()
    tab.locator(".replay canvas").wait_for()
    tab.keyboard.press("End")
    tab.keyboard.press("Space")
    tab.get_by_role("button", name="Pause").wait_for()
    assert tab.evaluate("scrollY") == 0


@pytest.mark.slow
@pytest.mark.usefixtures("no_reports")
def test_the_desk_marks_work_as_its_edition_or_says_that_it_will_not(marked, serve, sit_down):
    files = model_answer()
    files["p2.py"] = files["p2.py"].replace("def better_play_single_ghosts", "def play") + OTHER_EDITION
    files["p5.py"] = "def expectimax_single_ghost(problem, k, verbose):\n    return '', ''\n"
    tab = sit_down(serve(marked(files, "p2,p5")))
    tab.goto("/item?student=s")
    assert not tab.locator("#decide").is_visible()
    tab.get_by_text("Do not mark it as pacman-2023").click()
    assert tab.get_by_text("will not be marked as pacman-2023").is_visible()
    assert tab.text_content("#save") == "Keep the marks as they are"
    tab.goto("/?cause=other-edition")
    assert tab.locator("textarea").count() == 0
    tab.get_by_role("button", name="Mark the ticked work as pacman-2023").click()
    tab.get_by_role("heading", name="Nothing to review").wait_for()
    tab.goto("/item?student=s")
    assert tab.locator(".tabs b").all_text_contents() == ["15", "15", "0"]
    tab.goto("/item?student=s&problem=p5")
    assert tab.text_content("#decision .dim").startswith("Expectimax")
