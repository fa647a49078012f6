"""Tell the prose in a finding's message, which may be wrapped, from the pictures, which may not."""

import re
from dataclasses import dataclass
from itertools import cycle, groupby

# Boards, columns, indented code, and the other lines of a transcript.
_PICTURE_LINE = re.compile(r"^(?:[ \t%]|> |seed: |score: |WIN: |\d+$|\d+: \w moving)|%%|   ")
_PHRASE = re.compile(
    r"^(The rule:|Likely cause:|Try:)"
    r"|`([^`]+)`"
    r"|(python (?:-m )?[\w.]+(?<!\.)"
    r"(?: (?:watch|check|pack|p\d|-?\d+|--watch|--page \S+html|[\w-]+(?= \d+(?: --watch)?$))\b)+)"
)
_ELEMENTS = ("", "b", "code", "code")  # for the text between matches, then for each group


@dataclass(frozen=True)
class Block:
    is_picture: bool
    lines: list[str]


def blocks(message: str) -> list[Block]:
    runs = groupby(message.split("\n"), key=lambda line: bool(_PICTURE_LINE.search(line)))
    return [Block(is_picture, list(lines)) for is_picture, lines in runs]


def phrases(line: str) -> list[tuple[str, str]]:
    """(text, its HTML element or ''): labels are bold, and commands and text in backticks are code."""
    return [(text, element) for text, element in zip(_PHRASE.split(line), cycle(_ELEMENTS)) if text]
