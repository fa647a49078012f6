"""Cut the starters from the model answer."""

import re

from grader.course_files import model_answer

_MARKED = re.compile(r"^( *)# BEGIN SOLUTION\n.*?^\1# END SOLUTION\n", re.MULTILINE | re.DOTALL)


def starters() -> dict[str, str]:
    return {name: cut_starter(source) for name, source in model_answer().items()}


def cut_starter(source: str) -> str:
    """A marked function body becomes `raise NotImplementedError`; any other marked block goes."""
    source = _MARKED.sub(lambda block: f"{block[1]}raise NotImplementedError\n" if block[1] else "", source)
    if "SOLUTION" in source:
        raise ValueError("a '# BEGIN SOLUTION' or '# END SOLUTION' line has no partner")
    # The type of a problem is the student's own choice.
    source = re.sub(r"(?<=: )parse\.Problem\b|(?<=-> )Problem\b", "Any", source)
    source = source.replace("import grader\n", "from typing import Any\n\nimport grader\n", 1)
    return re.sub(r"\n+(?=\ndef |\nif __name__)", "\n\n", source)
