"""Tell the prose in a finding's message, which may be wrapped, from the pictures, which may not."""

import re
from dataclasses import dataclass
from itertools import groupby

# Boards, columns, indented code, and the other lines of a transcript.
_PICTURE_LINE = re.compile(r"^(?:[ \t%]|> |seed: |score: |WIN: |\d+$|\d+: \w moving)|%%|   ")
_CODE = re.compile(
    r"`([^`]+)`|(python (?:-m )?[\w.]+(?<!\.)(?: (?:watch|check|pack|p\d|-?\d+|--page \S+html)\b)+)"
)


@dataclass(frozen=True)
class Block:
    is_picture: bool
    lines: list[str]


def blocks(message: str) -> list[Block]:
    runs = groupby(message.split("\n"), key=lambda line: bool(_PICTURE_LINE.search(line)))
    return [Block(is_picture, list(lines)) for is_picture, lines in runs]


def phrases(line: str) -> list[tuple[str, bool]]:
    """(text, whether it is code): what stands in backticks is, and so is a command to type."""
    return [(text, index % 3 > 0) for index, text in enumerate(_CODE.split(line)) if text]
