import codecs
import json
import random
import shutil
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from grader.cli import app
from grader.course_files import TEST_CASES, model_answer
from grader.student.pacman import replay
from grader.student.pacman.replay import WrittenTurn, read_game, record, split_games
from grader.student.pacman.variant import Variant
from grader.student.tutor.watch import main
from grader.student.watch.page import replay_page
from grader.student.watch.scene_recording import read_frames
from grader.student.watch.scene_terminal import Painter
from tests.fixtures.page_samples import SMALL_GAME, long_game
from tests.helpers import ROOT, model_with, python_on_path, run_python

SAVED_RUN = f"test_case_id: 1\nnum_trials: 1\nverbose: True\n{SMALL_GAME}\ntime:  0.01\nwin % 0.0\n"
WRONG_SCORE = SMALL_GAME.replace("score: -502", "score: -501")


def test_a_transcript_is_read_turn_by_turn():
    turns, ending = read_game(SMALL_GAME)
    assert (len(turns), ending) == (5, "WIN: Ghost")
    assert turns[0] == WrittenTurn("", "%%%%\n%.X%\n%W %\n%P %\n%%%%", "")
    assert turns[4] == WrittenTurn("4: P moving N", "%%%%\n%X %\n% W%\n%  %\n%%%%", "-502")


@pytest.mark.parametrize(
    "slip",
    [
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text.replace("moving", "moves").replace("score:", "Score ="),
        lambda text: text.replace("moving", "->"),
        lambda text: text.replace("score:", "thinking...\nscore:"),
    ],
)
def test_slips_of_format_do_not_hide_the_boards(slip):
    def seen(text):
        return [(frame.tiles, frame.status) for frame in read_frames(record(text)).values()]

    assert seen(slip(SMALL_GAME)) == seen(SMALL_GAME)


@pytest.mark.parametrize("text", ["", "Pacman", "1: P moving E\nWIN: Pacman", "% python p2.py\nwin % 50.0"])
def test_text_with_no_board_has_no_recording(text):
    assert record(text) is None


def test_the_expected_game_is_kept_only_if_it_differs():
    assert record(SMALL_GAME, SMALL_GAME) == record(SMALL_GAME)
    assert record("", SMALL_GAME)["expected"] == record(SMALL_GAME)["actual"]


def test_a_difference_that_cannot_be_seen_is_quoted():
    recording = record(SMALL_GAME.replace("2: W moving E", "2: W moving E "), SMALL_GAME)
    assert (recording["turn"], recording["difference"]["actual"]) == (2, "'2: W moving E '")


@settings(max_examples=60)
@given(st.integers(0, len(SMALL_GAME)), st.integers(0, 40), st.text() | st.text("%P.\n\r\t1:<\x1b\ud800"))
def test_any_text_gives_plain_data_and_a_harmless_picture(start, length, insertion):
    text = SMALL_GAME[:start] + insertion + SMALL_GAME[start + length :]
    recording = record(text, SMALL_GAME)
    assert json.loads(json.dumps(recording, ensure_ascii=False).encode()) == recording
    painter = Painter(recording)
    assert not any("\x1b" in line for turn in painter.turns for line in painter.draw(turn))


def test_two_games_of_5000_turns_on_the_big_maze_fit_whole_in_300_kb():
    recording = record(long_game(5000), long_game(5000, seed=1))
    for side in ("actual", "expected"):
        assert list(read_frames(recording, side)) == list(range(5001))
    assert len(replay_page(recording, "game").encode()) < 300_000


def test_a_game_that_is_cut_keeps_its_start_its_end_and_the_turn_of_interest():
    kept = read_frames(record(long_game(5000), turn=2500, most_bytes=10_000))
    assert {0, 2400, 2500, 2600, 5000} <= set(kept)
    assert len(kept) < 1000
    assert all(frame.caption.startswith(f"{turn}: ") for turn, frame in kept.items() if turn)


def test_huge_boards_that_never_repeat_are_bounded_and_mostly_never_converted(monkeypatch):
    rng = random.Random(0)
    boards = ("".join(f"%{rng.randbytes(60).hex()}\n" for _ in range(64)) for _ in range(1000))
    text = "".join(f"{n}: P moving E\n{board}" for n, board in enumerate(boards, start=1))
    converted, to_plain = [], replay.to_plain
    monkeypatch.setattr(replay, "to_plain", lambda frame: converted.append(frame) or to_plain(frame))
    recording = record(text, turn=500)
    assert len(json.dumps(recording)) < 126_000
    assert len(converted) < 200
    assert [len(row) for row in read_frames(recording)[500].tiles] == [100] * 64


def test_a_runaway_game_keeps_few_turns_however_well_it_packs():
    kept = read_frames(record(SMALL_GAME + "\n1: P moving E" * 50_000, turn=25_000))
    assert {0, 25_000, 50_004} <= set(kept)
    assert len(kept) < 10_000


def test_another_variant_is_read_in_its_own_symbols_and_words():
    words = {"seed_word": "start", "move_word": "goes", "score_word": "points", "result_word": "END"}
    variant = Variant(wall="#", food="*", actors="@^b", **words)
    game = "start: 1\n0\n#####\n#@*^#\n#####\n1: @ goes E\n#####\n# @^#\n#####\npoints: 9\nEND: Pacman"
    assert split_games(f"{game}\n{game}", variant) == [game, game]
    recording = record(game.replace(": 9", ": 8").removesuffix("END: Pacman"), game, variant=variant)
    assert recording["difference"]["headline"] == "The first difference is at turn 1, in the score."
    assert [recording[side]["ending"] for side in ("expected", "actual")] == ["END: Pacman", "No END line"]
    frame = read_frames(recording)[1]
    assert (frame.caption, frame.tiles[1], frame.status) == ("1: @ goes E", "# @^#", {"points": "8"})
    shapes = {tile: look["shape"] for tile, look in recording["scene"]["tiles"].items()}
    assert shapes == {"#": "wall", "*": "dot", "@": "pacman", "^": "ghost", "b": "ghost"}


def test_the_terminal_says_which_board_is_missing_and_which_game_is_over():
    painter = Painter(record("1: P moving E", SMALL_GAME))
    assert [line[24:] for line in painter.draw(2)[:3]] == ["yours", "(ended at turn 1)", "(no board)"]


def test_each_game_of_a_verbose_run_is_found_even_without_its_seed_or_win_line():
    assert split_games(f"k: 2\n{SMALL_GAME}\n{WRONG_SCORE}\ntime:  1") == [SMALL_GAME, WRONG_SCORE]
    unfinished = SMALL_GAME.removesuffix("WIN: Ghost")
    for game in (SMALL_GAME.removeprefix("seed: 42\n0"), unfinished, unfinished.removeprefix("seed: 42")):
        assert [record(text)["actual"]["turns"] for text in split_games(f"{game}\n{game}")] == [4, 4]


@pytest.mark.parametrize(
    "saved",
    [
        SAVED_RUN.encode(),
        codecs.BOM_UTF8 + SAVED_RUN.replace("\n", "\r\n").encode(),
        SAVED_RUN.replace("\n", "\r\n").encode("utf-16"),  # PowerShell's >
        SAVED_RUN.replace("\n", "\r\r\n").encode(),
        SAVED_RUN.encode("utf-16-le"),
        f"C:\\Jos\xe9> python p2.py\n{SAVED_RUN}".encode("cp1252"),
        SAVED_RUN.replace("seed", "\x1b[33mwarning:\x1b[0m\n\x1b[Kseed").encode(),
    ],
)
def test_saved_output_plays_however_the_shell_encoded_it(saved, tmp_path, capsys):
    (tmp_path / "game.txt").write_bytes(saved)
    assert main([str(tmp_path / "game.txt")]) == 0
    assert capsys.readouterr().out.split() == SMALL_GAME.removeprefix("seed: 42").split()


def test_the_terminal_stops_at_the_first_difference_with_both_games_side_by_side(tmp_path):
    (tmp_path / "game.txt").write_text(SMALL_GAME.replace("%X %\n% W%\n% P%", "%X.%\n% W%\n% P%"))
    arguments = ["watch", str(tmp_path / "game.txt"), "--expected", str(TEST_CASES / "p3/1.sol")]
    assert CliRunner().invoke(app, arguments).stdout.split("\n")[-13:] == [
        "expected                yours",
        "3: X moving W           3: X moving W",
        "%%%%                    %%%%",
        "%X %                    %X.%",
        "% W%                    % W%",
        "% P%                    % P%",
        "%%%%                    %%%%",
        "score: -1               score: -1",
        "",
        "The first difference is at turn 3, in the board.",
        "  expected  '%X %'",
        "  yours     '%X.%'",
        "",
    ]


@pytest.mark.slow
def test_two_big_mazes_fit_a_small_terminal_with_pacman_in_view():
    painter = Painter(record(long_game(5000), long_game(5000, seed=1)))
    for turn in (0, 2500, 5000):
        lines = painter.draw(turn, size=(80, 24))
        assert len(lines) <= 20
        assert max(map(len, lines)) <= 80
        assert any(line.startswith("%") and "P" in line[len(line) // 2 :] for line in lines)


def test_stepping_waits_for_enter(monkeypatch, capsys):
    answers = iter(["", "q"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(answers))
    main([str(TEST_CASES / "p3/1.sol"), "--step", "--from", "2"])
    shown = [line for line in capsys.readouterr().out.split("\n") if "moving" in line]
    assert shown == ["2: W moving E", "3: X moving W"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.txt"], "Cannot read absent.txt"),
        (["quiet.txt"], "VERBOSE 1"),
        (["game.txt", "--game", "2"], "no game 2"),
        (["game.txt", "--game", "0"], "no game 0"),
        (["game.txt", "--speed", "0"], "--speed"),
        (["game.txt", "--page", "game.txt"], "must end in .html"),
        (["game.txt", "--page", "absent/game.html"], "Cannot write"),
        (["p1", "1"], "no p1.py"),
        (["p2", "1", "3"], "K is for"),
    ],
)
def test_bad_input_is_named(arguments, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game.txt").write_text(SAVED_RUN)
    (tmp_path / "quiet.txt").write_text("verbose: False\ntime:  0.1\nwin % 90.0\n")
    assert main(arguments) == 1
    assert cause in capsys.readouterr().err
    assert (tmp_path / "game.txt").read_text() == SAVED_RUN


def watch_in_kit(folder, files, *arguments, python=sys.executable):
    shutil.copytree(ROOT / "grader/student", folder / "grader/student", dirs_exist_ok=True)
    shutil.copytree(TEST_CASES, folder / "test_cases", dirs_exist_ok=True)
    for name in ("__init__.py", "__main__.py"):
        shutil.copy(ROOT / "grader" / name, folder / "grader")
    for name, text in files.items():
        (folder / name).write_text(text)
    return run_python("-m", "grader", "watch", *arguments, cwd=folder, python=python)


@pytest.mark.slow
def test_a_case_runs_the_students_own_function(tmp_path):
    assert watch_in_kit(tmp_path, model_answer(), "p3", 1).stdout.endswith("Problem 3, case 1 passes.\n")
    assert "WIN: " in watch_in_kit(tmp_path, {}, "p6", 1, 1).stdout
    wrong = model_with("parse.py", "PACMAN_EATEN_SCORE = -500", "PACMAN_EATEN_SCORE = -499")
    assert "yours     'score: -501'" in watch_in_kit(tmp_path, wrong, "p3", 1).stdout
    blank = watch_in_kit(tmp_path, {"p3.py": (ROOT / "p3.py").read_text()}, "p3", 1)
    assert (blank.returncode, "isn't written yet" in blank.stderr) == (1, True)


def test_the_page_is_written_on_python_3_9(tmp_path):
    python = python_on_path("3.9")
    run = watch_in_kit(tmp_path, model_answer(), "p3", 1, "--page", "game.html", python=python)
    assert run.stderr == ""
    assert (tmp_path / "game.html").read_text() == replay_page(record(SMALL_GAME), "Problem 3, case 1")
