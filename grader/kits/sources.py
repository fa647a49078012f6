"""Make one source file from another: a starter from the model answer, or a copy with small edits."""

import ast
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from grader.marking.writing import write_atomically

_MARKED = re.compile(r"^( *)# BEGIN SOLUTION\n.*?^\1# END SOLUTION\n", re.MULTILINE | re.DOTALL)


class Edit(NamedTuple):
    """The replacement of one piece of text in one file: `Edit("p1.py", "^=", "+=")`."""

    file: str
    old: str  # must occur exactly once, so that an edit cannot silently stop applying
    new: str


def edited(files: Mapping[str, str], *edits: Edit) -> dict[str, str]:
    """Copy files with edits: `edited(files, Edit("p1.py", "^=", "+="))`. Each must fit just once."""
    result = dict(files)
    for file, old, new in edits:
        if (count := result[file].count(old)) != 1:
            raise ValueError(f"{old!r} occurs {count} times in {file}")
        result[file] = result[file].replace(old, new)
    return result


def with_imported(files: Mapping[str, str], wanted: Collection[str]) -> dict[str, str]:
    """The files that are wanted, and any of the others that those import, at any remove."""
    names = list(wanted)
    for name in names:
        imported = (f"{module}.py" for module in re.findall(r"(?m)^ *(?:from|import) (\w+)", files[name]))
        names += sorted(files.keys() & set(imported) - set(names))
    return {name: source for name, source in files.items() if name in names}


def write_submission(folder: Path, files: Mapping[str, str]) -> None:
    for name, source in files.items():
        write_atomically(folder / name, source)


def cut_starter(source: str) -> str:
    """Cut the solution out of a file. A marked block in a function becomes `raise NotImplementedError`."""
    functions = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)]

    def replacement(block: re.Match[str]) -> str:
        line, indent = source.count("\n", 0, block.start()) + 1, block[1]
        is_inside = any(
            f.lineno < line <= (f.end_lineno or 0) and f.col_offset < len(indent) for f in functions
        )
        return f"{indent}raise NotImplementedError\n" if is_inside else ""

    starter = _MARKED.sub(replacement, source)
    if re.search(r"(BEGIN|END) SOLUTION", starter):
        raise ValueError("a '# BEGIN SOLUTION' or '# END SOLUTION' line has no partner")
    starter = re.sub(r"\n{3,}", "\n\n", starter)
    return re.sub(r"\n\n(?=(?:#.*\n)*(?:def |class |@|if __name__))", "\n\n\n", starter)
