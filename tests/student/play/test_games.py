"""The command, the server and the labs' games, without a browser."""

import json
import re
import signal
import subprocess
from dataclasses import replace
from urllib.error import HTTPError

import pytest

from grader.assignments import find_assignment
from grader.kits.sources import write_submission
from grader.lab.trying import folder_of, model_answer, starters
from grader.student.lab.checking import lab_kit
from grader.student.lab.play import own_code
from grader.student.lab.play.command import find_playable
from grader.student.watch.scene_recording import read_frames
from labs.geister.game.notation import read_moves
from labs.geister.game.rules import Game
from tests.fixtures.playing import NIM, ask, fetch, served, views
from tests.helpers import ROOT, python_on_path, run_python

OWN_NIM_PLAYER = 1
WALK_TO_THE_EXIT = "4W 12S 4N 12N 4N 12S 4N 12N 4N 12S"


def nim_player(body):
    return {"p2.py": f"import os, time\ndef choose_move(heaps, rng):\n    {body}\n"}


def recording_of(address, game=1):
    return json.loads(
        re.search(r'application/json">(.*?)</script>', fetch(f"{address}replay?game={game}"))[1]
    )


def refusal(url, method="GET"):
    with pytest.raises(HTTPError) as caught:
        fetch(url, method)
    with caught.value as response:
        return response.code, response.read().decode()


def test_a_kit_plays_on_the_oldest_python_and_stops_at_ctrl_c(tmp_path):
    write_submission(tmp_path, find_assignment(NIM).kit_files(None) | model_answer(NIM))
    command = [python_on_path("3.9"), "-S", "-E", "-m", "grader", "play", "--no-browser", "--seed", "1"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            address = process.stdout.readline().decode().split()[-1]
            assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[\w-]{24}/", address)
            assert "<h1>Nim</h1>" in fetch(address)
            *_, last = views(address, OWN_NIM_PLAYER)
            taken = run_python(
                "-m", "grader", "play", "--port", address.split(":")[2].split("/")[0], cwd=tmp_path
            )
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.wait(20), process.stderr.read()) == (0, b"")
    assert (last["ending"], last["tally"]) == ("You lose", [["Won", "0"], ["Drawn", "0"], ["Lost", "1"]])
    assert taken.returncode == 2 and "Cannot listen on port" in taken.stderr


@pytest.mark.parametrize(
    ("folder", "message"),
    [
        (".", "Only a lab has a game"),
        ("tests/released/format1/nim", "it has no labs/nim/play.py that sets PLAY"),
    ],
)
def test_where_there_is_no_game_it_says_so(folder, message):
    run = run_python("-m", "grader", "play", cwd=ROOT / folder)
    assert run.returncode == 2 and message in run.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "fault"),
    [
        (nim_player("raise NotImplementedError"), "isn't written yet.\np2.py, line 3"),
        (nim_player("return 1 / 0"), "ZeroDivisionError: division by zero\np2.py, line 3"),
        (nim_player("return 9, 9"), "The legal choices were"),
        (nim_player("while True: pass"), "on one move. Look for an endless loop.\np2.py, line 3"),
        (nim_player("os._exit(1)"), "Python ended in the middle of your code"),
        (nim_player("return ("), "Python cannot read your file"),
        ({"p1.py": ""}, "No p2.py was found"),
    ],
)
def test_faulty_code_is_reported_and_its_game_is_not_counted(files, fault, tmp_path, monkeypatch):
    if "loop" in fault:
        monkeypatch.setattr(own_code, "MOVE_SECONDS", 0.25)
    with served(NIM, tmp_path, files) as address:
        *_, last = views(address, OWN_NIM_PLAYER)
    assert fault in last["fault"] and last["tally"] == []


def test_each_game_reads_the_files_afresh(tmp_path):
    with served(NIM, tmp_path, starters(NIM)) as address:
        assert "fault" in list(views(address, OWN_NIM_PLAYER))[-1]
        write_submission(tmp_path, model_answer(NIM))
        assert list(views(address, OWN_NIM_PLAYER))[-1]["result"] == "Lost"


def test_slow_code_is_named_and_waited_for(tmp_path, monkeypatch):
    monkeypatch.setattr(own_code, "_LONG_SECONDS", 0.05)
    slow = nim_player("time.sleep(0.1); return heaps.index(max(heaps)), 1")
    with served(NIM, tmp_path, slow) as address:
        first, *_, latest, last = views(address, OWN_NIM_PLAYER)
    assert (first["note"], "result" in last) == ("", True)
    assert latest["note"].startswith("Your code is slow: it took")


def test_a_new_game_ends_code_that_is_still_running(tmp_path, monkeypatch):
    monkeypatch.setattr(own_code, "MOVE_SECONDS", 600)
    started, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1])
    with served(NIM, tmp_path, nim_player("time.sleep(600)")) as address:
        assert any("pick" not in view for view in views(address, OWN_NIM_PLAYER))
        *_, last = views(address, 0)
        assert "result" in last and ask(address, "view", game=1) == {"abandoned": True}
        assert [child.poll() is not None for child in started] == [True]


def test_a_fault_of_the_lab_is_not_put_down_to_the_student(tmp_path):
    nim = find_playable(lab_kit(str(folder_of(NIM).test_cases)).plan)
    with served(NIM, tmp_path, {}, playable=replace(nim, play=lambda game: game.answer())) as address:
        (last,) = views(address, 0)
    assert "not your fault" in last["ending"] and "Call `pick` or `steer` first" in last["fault"]


def test_requests_need_the_token_and_sound_numbers(tmp_path):
    with served(NIM, tmp_path, {}) as address:
        root = address.rsplit("/", 2)[0]
        for url in (f"{root}/", f"{address[:-2]}/", f"{root}/%C3%A9/", f"{root}/wrong/start?opponent=0"):
            assert refusal(url, "POST")[0] == 403
        assert ask(address, "start", opponent=0)["game"] == 1
        assert "pick" in ask(address, "view", game=1)
        for request, reason in {
            "start?opponent=2": "no opponent 2",
            "start?opponent=-1": "`opponent` must be a whole number",
            "answer?game=1&view=0&choice=99": "no choice 99",
        }.items():
            code, words = refusal(address + request, "POST")
            assert code == 400 and reason in words
        assert [refusal(address + name)[0] for name in ("start?opponent=0", "p2.py", "replay?game=7")] == [
            404,
            404,
            410,
        ]


def test_geister_sends_no_hidden_kind_and_no_guess_until_the_end(tmp_path, small_corpus):
    with served("geister", tmp_path, model_answer("geister")) as address:
        for view in views(address, opponent=8):
            pieces = view["frame"]["pieces"].values()
            theirs = {piece["look"]["colour"] for piece in pieces if int(piece["look"]["label"]) >= 8}
            guesses = [piece["look"]["label"] for piece in pieces if piece["notes"]]
            if "ending" not in view:
                assert (theirs, guesses) == ({"grey"}, [])
            if "pick" in view:
                assert refusal(f"{address}replay?game=1")[0] == 400
        assert "grey" not in theirs and guesses and all(int(label) < 8 for label in guesses)
        assert re.fullmatch(r"It guessed \d of your 8 pieces correctly", view["frame"]["caption"])
        assert any(piece.notes for piece in read_frames(recording_of(address))[1].pieces)


def test_a_good_piece_leaves_geister_by_a_button(tmp_path, monkeypatch):
    at_the_exit = Game(("you", "bot"), frozenset({0, 1, 2, 3, 8, 9, 10, 11})).after_all(
        read_moves(WALK_TO_THE_EXIT)
    )
    monkeypatch.setattr("labs.geister.play._arranged", lambda *_: at_the_exit)
    with served("geister", tmp_path, {}) as address:
        asked, last = views(address, opponent=0)
    assert asked["pick"][-1] == "Leave the board with piece 4"
    assert (last["ending"], last["result"]) == ("You win: you got away!", "Won")


def test_only_the_ghosts_in_sight_are_sent(tmp_path, set_lives):
    set_lives("hidden-ghosts", 1)
    with served("hidden-ghosts", tmp_path, model_answer("hidden-ghosts"), seed=6) as address:
        *sent, _ = (view["frame"] for view in views(address, opponent=1))
        truth = list(read_frames(recording_of(address)).values())[:-1]
    in_sight = [[piece.name for piece in frame.pieces if not piece.faint] for frame in truth]
    assert [list(frame["pieces"]) for frame in sent] == in_sight
    assert {1, 2} <= set(map(len, in_sight))
    assert any(frame["shading"]["Belief W"] for frame in sent)


@pytest.mark.parametrize("lab", ["snake", "geister", "fuzzy", "hidden-ghosts"])
def test_with_the_starters_the_first_opponent_plays_and_the_last_is_not_written(lab, tmp_path, small_corpus):
    last_opponent = len(find_playable(lab_kit(str(folder_of(lab).test_cases)).plan).opponents) - 1
    with served(lab, tmp_path, starters(lab)) as address:
        assert "ending" not in next(views(address, 0))
        *_, last = views(address, last_opponent)
    assert "isn't written yet" in last["fault"]


@pytest.mark.parametrize(
    ("behaviour", "move", "fault"),
    [
        ("'hunt'", "'up'", "Ghost 0 cannot move 'up'"),
        ("'a b'", "state.ghost_moves(i)[0]", "must be one word"),
    ],
)
def test_a_ghost_that_breaks_the_rules_is_named(behaviour, move, fault, tmp_path):
    source = (
        f"def ghost_behaviour(inputs): return {behaviour}\ndef ghost_move(state, i, rng): return {move}\n"
    )
    with served("fuzzy", tmp_path, {"p2.py": source}) as address:
        *_, last = views(address, 1)
    assert last["ending"] == "Your code stopped the game" and fault in last["fault"]


@pytest.mark.slow
@pytest.mark.parametrize("opponent", [1, 2, 3, 4])
def test_every_other_snake_plays_a_whole_game(opponent, tmp_path):
    with served("snake", tmp_path, model_answer("snake")) as address:
        *_, last = views(address, opponent)
    assert last["result"] in ("Lost", "Drawn")  # the person runs straight into their own tail, or sooner
