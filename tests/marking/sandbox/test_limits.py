"""What is measured and stopped, what one call can leave for the next, and what a child can send."""

import json
import os
import tempfile
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.marking.calls import call_record
from grader.marking.levels import Level
from grader.marking.sandbox import meter
from grader.marking.sandbox.scratch import Scratch
from grader.student.core.answer import describe_failure, read_answer
from grader.student.core.link import Allowance
from tests.fixtures.contained import CALL, link_to, needs_linux, require, run

pytestmark = needs_linux
MEGABYTE = 2**20
HIDDEN = replace(CALL, input_text="confidential", hidden=True)


@pytest.fixture(params=["with /proc's lists of children", "without"])
def level(request, monkeypatch):
    if request.param == "without":
        monkeypatch.setattr(meter, "_HAS_PROC", False)
    return require(Level.BUBBLEWRAP)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "outcome"),
    [
        ("while True: pass", "out-of-time"),
        ("os.fork() and os.wait()\nwhile True: pass", "out-of-time"),
        ("time.sleep(99)", "waiting"),
        ("os.fork(); os.fork(); kept = b'x' * 60 * 2**20; time.sleep(99)", "out-of-memory"),
        ("all(os.fork() for _ in range(40)); time.sleep(99)", "too-many-processes"),
        ("for name in 'abc': open(name, 'wb').write(bytes(2**19))", "too-much-written"),
    ],
)
def test_each_limit_holds_in_bubblewrap(level, body, outcome):
    limits = {"out-of-time": {"cpu_seconds": 0.1}, "waiting": {"waiting_seconds": 0.1}}.get(outcome, {})
    limits["memory_bytes"] = (200 if outcome == "out-of-memory" else 1024) * MEGABYTE
    assert run(body, level, file_bytes=MEGABYTE, **limits).outcome == outcome


def test_memory_that_processes_share_counts_once():
    body = """
        table = b"x" * 60 * 2**20
        for _ in range(4):
            os.fork() or (time.sleep(0.3), os._exit(0))
        for _ in range(4): os.wait()
    """
    assert run(body, memory_bytes=200 * MEGABYTE).returned


def test_files_without_a_name_count():
    body = """
        import tempfile
        files = [tempfile.TemporaryFile() for _ in range(3)]
        for file in files: file.write(bytes(2**19))
        time.sleep(99)
    """
    assert run(body, file_bytes=MEGABYTE).outcome == "too-much-written"


@pytest.mark.slow
@pytest.mark.parametrize(
    "elsewhere",
    [
        "import threading; thread = threading.Thread(target=work); thread.start(); thread.join()",
        "os.wait() if os.fork() else os._exit(work() or 0)",
    ],
)
def test_work_in_a_thread_or_a_child_is_cpu_time_not_waiting(elsewhere):
    body = f"def work():\n  while time.thread_time() < 0.3: pass\n{elsewhere}"
    with link_to(body, waiting_seconds=0.1) as link:
        assert link.call(CALL).returned
        assert 0.25 < link.cpu_seconds < 0.55


def test_a_child_that_does_not_read_cannot_block_the_marker():
    body = """os.write(4, b'{"outcome": "returned"}\\n'); time.sleep(99)"""
    with link_to(body, waiting_seconds=0.2) as link:
        assert link.call(CALL).returned
        assert link.call(replace(CALL, input_text="x" * MEGABYTE)).outcome == "waiting"


@pytest.mark.parametrize(
    "damage",
    [
        "import shutil; shutil.rmtree(os.getcwd(), ignore_errors=True)",
        "os.remove('p.py'); os.mkdir('p.py')",
        "open('json.py', 'w').write('raise SystemExit')",
        "os.killpg(0, 9)",
    ],
)
def test_a_call_cannot_keep_the_next_child_from_starting(damage):
    with link_to(f"if case == 'first': {damage}; os._exit(0)\nreturn case") as link:
        assert link.call(replace(CALL, input_text="first")).outcome == "died"
        assert link.call(CALL).value == CALL.input_text


def test_what_calls_pile_up_does_not_fail_a_later_one():
    body = "open('log', 'ab').write(bytes(2**18)); vars(sys).setdefault('kept', []).append(b'x' * 2**24)"
    with link_to(body, file_bytes=MEGABYTE, memory_bytes=150 * MEGABYTE) as link:
        assert all(link.call(CALL).returned for _ in range(10))


def test_answers_cannot_fill_the_markers_memory():
    with link_to("return 'move ' * int(case), 'Pacman'") as link:
        allowance = Allowance(link, seconds=1000)
        assert allowance.call(replace(CALL, input_text="100001", keep="move")).outcome == "too-large"
        spent = []
        for _ in range(3):
            assert allowance.call(replace(CALL, input_text="80000", keep="move")).returned
            spent.append(allowance.spent)
    assert spent == [False, False, True]
    assert "returns-a-lot" in link.advice


def test_scratch_is_removed_however_deep_and_links_are_not_followed(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (tmp_path / "marks").mkdir()
    (tmp_path / "marks" / "grades.csv").touch()
    scratch = Scratch({}, MEGABYTE)
    (scratch.path / "link").symlink_to(tmp_path / "marks")
    monkeypatch.chdir(scratch.path)
    for _ in range(1500):
        os.mkdir("inner")
        os.chdir("inner")
    os.chdir(tmp_path)
    assert scratch.bytes_written() >= MEGABYTE
    scratch.remove()
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["grades.csv", "marks"]


def test_file_names_that_cannot_be_written_are_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    names = ["../outside.py", f"{tmp_path}/absolute.py", "p.py/inner.py", "x" * 300 + ".py", "nul\0.py"]
    assert run("return case", files=dict.fromkeys(names, b"")).returned
    assert not list(tmp_path.iterdir())


def test_a_hidden_case_cannot_be_kept_for_a_call_that_is_shown():
    body = """
        sys.kept = getattr(sys, "kept", "") + case
        with open("kept", "a") as file: file.write(case)
        return sys.kept, open("kept").read()
    """
    with link_to(body) as link:
        link.call(HIDDEN)
        assert link.call(HIDDEN).value == ("confidential" * 2,) * 2
        assert link.call(CALL).value == (CALL.input_text,) * 2


def test_a_hidden_call_gives_up_no_words_and_few_line_numbers():
    body = "\n".join(f"assert case != 'confidential {number}', case" for number in range(9))
    with link_to(body) as link:
        answers = [link.call(replace(HIDDEN, input_text=f"confidential {number}")) for number in range(9)]
    assert [(answer.error, answer.detail) for answer in answers] == [("AssertionError", "")] * 9
    assert sum(answer.place is not None for answer in answers) == 3


TEXT = st.text(st.characters(), max_size=5) | st.sampled_from(["p.py", "NameError", "print", "\ud800"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXT,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["$type", "$set", "$dict", "key"]), inner)
    ),
    max_leaves=6,
)
FIELDS = ["value", "error", "detail", "where", "skipped_imports", "lent_globals", "printed", "calls"]


@given(st.sampled_from(["raised", "returned", "other"]), st.dictionaries(st.sampled_from(FIELDS), JSON))
def test_any_reply_gives_an_answer_that_can_be_described_and_stored(outcome, fields):
    answer = read_answer({**fields, "outcome": outcome}, {"p.py": b"\xff\nx"}, 1, "/scratch")
    assert json.dumps(call_record(link_to("pass"), CALL, answer))
    assert answer.returned or describe_failure(answer).message.encode()
