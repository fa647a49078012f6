import inspect
import textwrap
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from grader.cli import app
from grader.kits.sources import write_submission
from grader.marking.saved_text import decode_saved
from grader.marking.submission import Submission
from grader.pacman.course.model import starters
from grader.similarity.comparison import compare
from grader.similarity.fingerprints import distinct_fingerprints, tokens
from tests.fixtures.catalogue.correct import MODEL, PLAIN
from tests.fixtures.catalogue.disguise import disguised

UNRELATED = {"p1.py": inspect.getsource(textwrap)}
HANDED_OUT = {"engine.py": inspect.getsource(inspect.Signature)}


def submission(name, files):
    return Submission(name, name, {k: v if isinstance(v, bytes) else v.encode() for k, v in files.items()})


def compared(most_holders=None, top=50, **work):
    students = [submission(name, files) for name, files in work.items()]
    return compare(students, [], starters(), most_holders=most_holders, top=top)


def names(comparison):
    return [(pair.first.id, pair.second.id) for pair in comparison.pairs]


def similarity(folder, *options, **work):
    for name, files in work.items():
        write_submission(folder / "class" / name, files)
    arguments = ["similarity", folder / "class", "--out", folder / "out", *options]
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize("original", ["model", "plain"])
def test_a_disguised_copy_ranks_first_and_independent_answers_are_not_listed(original):
    work = {"model": MODEL, "plain": PLAIN, "unrelated": UNRELATED}
    copy = disguised(work[original])
    comparison = compared(**work, copy=copy)
    assert "def read_layout_problem" not in copy["parse.py"]
    assert names(comparison) == [(original, "copy")]
    assert comparison.pairs[0].overlap > 0.8


def test_padding_and_moving_code_to_another_file_do_not_hide_it():
    moved = {"p1.py": "\n".join(disguised(PLAIN).values()), "padding.py": UNRELATED["p1.py"]}
    assert compared(model=MODEL, plain=PLAIN, moved=moved).pairs[0].overlap > 0.8


def test_renaming_matches_but_using_other_variables_does_not():
    def fingerprints(source):
        return distinct_fingerprints({"p1.py": source.encode()}).tolist()

    original = fingerprints("total = total + step * 2\nif total > limit: return step")
    assert original == fingerprints("a = (a + b * 7)  # new\n\nif (a > c):\n\treturn b")
    assert not set(original) & set(fingerprints("a = d + b * 7\nif e > c: return f"))


def test_imports_docstrings_and_the_main_block_are_left_out():
    source = (
        'from a import (b,\n c)\nimport os\n"""Two\nlines."""\nimported\n'
        'if __name__ == "__main__":\n    run()\n\n# note\n    more()\nafter'
    )
    assert [(text, line + 1) for _, text, line in tokens(source)] == [("imported", 6), ("after", 12)]


def test_our_starters_are_left_out_even_between_two_students():
    comparison = compared(one=starters(), two=starters())
    assert names(comparison) == []
    assert [student.id for student in comparison.without_code] == ["one", "two"]


def test_another_editions_starter_is_left_out_in_a_class_of_three():
    work = {"model": MODEL | HANDED_OUT, "plain": PLAIN | HANDED_OUT, "copy": disguised(PLAIN) | HANDED_OUT}
    assert names(compared(**work, unreadable={})) == [("plain", "copy")]
    assert len(names(compared(**work, most_holders=3))) == 3


def test_three_alike_in_a_class_of_four_are_listed():
    assert names(compared(a=PLAIN, b=PLAIN, c=PLAIN, d=MODEL)) == [("a", "b"), ("a", "c"), ("b", "c")]


def test_work_that_is_left_out_for_being_common_is_reported(tmp_path):
    run = similarity(tmp_path, a=PLAIN, b=PLAIN, c=PLAIN)
    assert "which is left out: a, b, c." in run.output
    assert "100%" in similarity(tmp_path, "--common-above", 3).output


def test_a_few_identical_lines_do_not_outrank_a_whole_submission():
    tiny = {
        "p1.py": "def f(path):\n    return [list(row) for row in open(path).read().split('x')[1:] if row]"
    }
    comparison = compared(a=tiny, b=tiny, plain=PLAIN, copy=disguised(PLAIN), top=1)
    assert names(comparison) == [("plain", "copy")]
    assert comparison.next_overlap < 0.1


def test_a_passage_is_the_students_own_lines():
    lines = [f"total = total {sign} weights[{n}] * distance(cell)" for n, sign in enumerate("+-*/%&")]
    edited = [line.replace("total", "t") + "  # mine" for line in lines]
    edited.insert(3, "assert not True")
    (pair,) = compared(a={"p2.py": "\n".join(lines)}, b={"p4.py": "\n\n" + "\r\n".join(edited)}).pairs
    [[(first, second)]] = pair.passages
    assert (first.file, second.file) == ("p2.py", "p4.py")
    assert first.lines == [(number, line, True) for number, line in enumerate(lines, 1)]
    assert second.lines == [(number, line, number != 6) for number, line in enumerate(edited, 3)]


def test_a_long_passage_is_cut_into_parts_that_start_level():
    spaced = {"parse.py": PLAIN["parse.py"].replace(":\n", ":\n# note\n")}
    (passage,) = compared(a={"parse.py": PLAIN["parse.py"]}, b=spaced).pairs[0].passages
    numbers = [number for _, second in passage for number, *_ in second.lines]
    assert len(passage) > 3
    assert all(first.lines[0][1] == second.lines[0][1] for first, second in passage)
    assert numbers == list(range(numbers[0], numbers[-1] + 1))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk", "shift_jis"])
def test_syntax_errors_and_odd_encodings_still_match(encoding):
    broken = "# 表示得分\ndef f(:\n  x = 'open\n" + PLAIN["parse.py"].replace("\n", "\r\n")
    assert compared(plain=PLAIN, odd={"parse.py": broken.encode(encoding)}).pairs[0].overlap > 0.95


def test_a_stray_byte_of_a_code_page_costs_no_match():
    stray = PLAIN["parse.py"].encode() + "# é".encode() + b" caf\xe9\n"
    assert compared(plain=PLAIN, odd={"parse.py": stray}).pairs[0].overlap > 0.95


@settings(max_examples=60)
@given(st.binary() | st.text("\"'\\\n\r\f #(x0").map(str.encode))
def test_line_numbers_are_true_after_any_bytes(noise):
    text = decode_saved(noise, "p1.py").text + "\nlast"
    assert list(tokens(text))[-1] == ("name", "last", text.count("\n"))


def test_other_work_is_compared_with_the_class_and_not_with_itself(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, files in {"a": PLAIN, "b": UNRELATED, "c": UNRELATED}.items():
        write_submission(tmp_path / "2025" / name, files)
    run = similarity(tmp_path, "--against", "2025", "--solutions", a=disguised(PLAIN), b=disguised(MODEL))
    rows = [line.split(maxsplit=3)[2:] for line in run.output.splitlines() if "% " in line]
    assert sorted((a, b.strip()) for a, b in rows) == [("a", "a in 2025"), ("b", "the model answer")]


def test_a_groups_members_are_not_a_pair(tmp_path):
    with zipfile.ZipFile(tmp_path / "groups.zip", "w") as download:
        for group, files in {"Team Red_301": PLAIN, "Team Blue_302": MODEL}.items():
            for name, source in files.items():
                download.writestr(f"{group}_assignsubmission_file/{name}", source)
    run = CliRunner().invoke(app, ["similarity", str(tmp_path / "groups.zip"), "--out", str(tmp_path)])
    assert "Compared 2 submissions with each other. No pair" in run.output


def test_no_code_is_run_and_only_the_page_is_written(tmp_path):
    writes = {"p1.py": f"open({str(tmp_path / 'out' / 'ran')!r}, 'w')"}
    (tmp_path / "out").mkdir()
    assert similarity(tmp_path, a=PLAIN | writes, b=PLAIN).exit_code == 0
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["similarity.html"]


def test_nothing_to_compare_is_explained(tmp_path):
    alone = similarity(tmp_path, a=PLAIN)
    twice = similarity(tmp_path, "--against", tmp_path / "class")
    assert (alone.exit_code, twice.exit_code) == (2, 2)
    assert "holds one submission" in alone.output
    assert "would match themselves" in twice.output


def test_the_page_by_keyboard_and_on_a_phone(tmp_path, visit):
    markup = "<img src=x onerror=alert(1)>"
    marked_up = {"parse.py": PLAIN["parse.py"].replace(":\n", f":  # {markup}\n")}
    similarity(tmp_path, **{"a": PLAIN, "b &amp; c": marked_up})
    page = visit(tmp_path / "out" / "similarity.html", viewport={"width": 1280, "height": 720})
    first, second = (page.locator("figure").nth(n) for n in (0, 1))
    assert not first.is_visible()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert first.bounding_box()["y"] == second.bounding_box()["y"]
    assert markup in second.inner_text()
    assert "b &amp; c" in second.inner_text()
    page.set_viewport_size({"width": 360, "height": 700})
    assert first.bounding_box()["x"] == second.bounding_box()["x"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
