"""A transcript's recording in the "clips" format still plays. Commit 49d1602 recorded these."""

import json
from pathlib import Path

import pytest

from grader.student.pacman.replay import record
from grader.student.watch.clips_migration import upgrade
from grader.student.watch.page import replay_page
from grader.student.watch.scene_recording import read_frames
from tests.fixtures.page_samples import SMALL_GAME, long_game

STORED = json.loads((Path(__file__).with_name("format1") / "replays.json").read_text())
KEPT = [*range(300), *range(2350, 2650), *range(4850, 5001)]


def test_an_odd_game_becomes_what_would_be_recorded_now():
    then, now = upgrade(STORED["odd"]), record(STORED["odd_transcript"], SMALL_GAME)
    then["difference"]["headline"] = now["difference"]["headline"]  # which keeps the words of its day
    assert then == now


@pytest.mark.slow
def test_a_cut_game_keeps_every_turn_of_its_three_clips():
    whole = read_frames(record(long_game(5000)))
    assert read_frames(upgrade(STORED["cut"])) == {turn: whole[turn] for turn in KEPT}


def test_a_cut_game_plays_across_its_gaps(visit, tmp_path):
    (tmp_path / "game.html").write_text(replay_page(STORED["cut"], "game"), encoding="utf-8")
    tab = visit(tmp_path / "game.html")
    tab.get_by_text("Turn 2500 of 5000").wait_for()
    assert tab.get_by_text("skips some turns").is_visible()
    tab.get_by_role("slider").fill("299")
    tab.keyboard.press("ArrowRight")
    assert tab.text_content(".turn") == "Turn 2350 of 5000"
    assert tab.text_content(".move").startswith("2350: Z moving")
    tab.keyboard.press("End")
    assert (tab.text_content(".turn"), tab.text_content(".banner")) == ("Turn 5000 of 5000", "WIN: Draw")
