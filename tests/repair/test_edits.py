"""The edits that are proposed, before any is run."""

import ast

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.repair import expressions, kinds, statements, words
from grader.repair.source import SourceFile, edited_files, everywhere, read_sources
from tests.fixtures.catalogue.correct import PLAIN


def candidates(code):
    source = SourceFile("p.py", code.encode())
    return [*expressions.propose(source), *statements.propose(source), *words.propose(source, [source])]


def function(body):
    return "def f(items, row, col):\n" + "".join(f"    {line}\n" for line in body.split("\n"))


@pytest.mark.parametrize(
    ("kind", "faulty", "right"),
    [
        (kinds.COMPARISON, "return row < col", "return row <= col"),
        (kinds.LOGIC, "return row and col", "return row or col"),
        (kinds.ARITHMETIC, "row -= col", "row += col"),
        (kinds.STRAY_TERM, "return items - set(row)", "return items"),
        (kinds.NUMBER, "return row * 3", "return row * 2"),
        (kinds.OFF_BY_ONE, "return range(row - 1)", "return range(row)"),
        (kinds.INDEX, "return 'é', items[0]", "return 'é', items[1]"),
        (kinds.ORDER, "return items[col][row]", "return items[row][col]"),
        (kinds.EXTREME, "return min(items)", "return max(items)"),
        (kinds.SORT, "return choice(items)", "return choice(sorted(items))"),
        (kinds.CONVERSION, "row = items.split()[1]", "row = int(items.split()[1])"),
        (kinds.COPY, "row = items", "row = items.copy()"),
        (kinds.NOTHING_THERE, "return min(items)", "return min(items, default=0)"),
        (
            kinds.INDENTATION,
            "if row:\n    col = 1\nitems.pop()",
            "if row:\n    col = 1\n    items.pop()",
        ),
        (kinds.SYNTAX, "if row = col:\n    pass", "if row == col:\n    pass"),
        (kinds.SYNTAX, "for each in items\n    pass", "for each in items:\n    pass"),
        (kinds.LOST_RESULT, "sorted(items)\nreturn items", "items = sorted(items)\nreturn items"),
        (kinds.WRONG_NAME, "return items[row][row]", "return items[row][col]"),
        (kinds.UNKNOWN_NAME, "return itmes", "return items"),
        (kinds.NEWLINE, "return 'WIN: Pacman\\n'", "return 'WIN: Pacman'"),
    ],
    ids=lambda value: getattr(value, "title", "") if not isinstance(value, str) else "",
)
def test_the_edit_that_mends_it_is_proposed(kind, faulty, right):
    versions = [edited_files([each])["p.py"] for each in candidates(function(faulty)) if each.kind == kind]
    assert function(right) in versions


def test_a_loop_is_never_split_before_the_last_use_of_its_variable():
    code = "if row:\n    col = 0\nfor item in items:\n    value = 1\n    col += item\n    print(col)"
    indents = (each for each in candidates(function(code)) if each.kind == kinds.INDENTATION)
    moved = {len(each.patches) for each in indents if ("p.py", 4) in each.lines}
    assert moved == {3, 4}


@settings(max_examples=60)
@given(st.sampled_from(candidates(PLAIN["parse.py"])))
def test_an_edit_keeps_the_lines_numbers_and_its_diff_is_all_that_changed(candidate):
    lines = PLAIN["parse.py"].split("\n")
    for change in candidate.changes:
        span = slice(change.line - 1, change.line + change.old.count("\n"))
        assert "\n".join(lines[span]) == change.old != change.new
        lines[span] = change.new.split("\n")
    assert "\n".join(lines) == edited_files([candidate])["p.py"]
    assert len(lines) == len(PLAIN["parse.py"].split("\n"))


def test_a_slip_made_twice_is_also_mended_in_both_places_at_once():
    source = SourceFile("p.py", b"a = 'M'\nb = 'M'\n")
    edits = everywhere(source.replace(kinds.LETTER, node, "'W'") for node in source.every(ast.Constant))
    assert edited_files([list(edits)[-1]]) == {"p.py": "a = 'W'\nb = 'W'\n"}


def test_the_files_read_are_those_imported_as_python_decodes_them():
    files = {
        "p1.py": b"# coding: latin-1\r\nimport helper  # caf\xe9\r\n",
        "helper.py": b"from deeper import *\n",
        "deeper.py": b"",
        "unused.py": b"",
    }
    sources = read_sources(files, ["p1"])
    assert [source.name for source in sources] == ["p1.py", "helper.py", "deeper.py"]
    assert sources[0].lines[1].decode() == "import helper  # café"
