"""Turn source files into fingerprints: hashes of runs of tokens, which stay the same under renaming.

They are our own because copydetect compares every pair of files in full, where these go into one index.
A pattern finds the tokens, because `ast` and `tokenize` stop at a syntax error and differ between Pythons.
"""

import keyword
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from grader.student.text import decode_text

RUN = 12  # tokens in a fingerprint: a line or two. Longer runs are more easily broken by small edits
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # odd, so that multiplying modulo 2**64 loses nothing
_TOKEN = re.compile(
    r"""[ \t,:;()]*+(?:  # formatters add and remove this punctuation
        (?P<newline>\n)
      | (?P<ignored>\#.*
          | [rRbBuU]{0,2}(?:\"\"\"[\s\S]*?\"\"\"|'''[\s\S]*?''')
          | \b(?:import\b|from[ ]+[\w.]+[ ]+import\b)(?:[ ]*\([^()]*\)|[^;\n]*)
          # The marker never runs a main block, and it is where editions of the starters differ.
          | ^if[ (]*__name__[ ]*==.*(?:\n(?:[ \t\#].*|$))*+)
      | (?P<string>[rRbBuUfF]{0,2}(?:\"\"\"[\s\S]*?\"\"\"|'''[\s\S]*?'''
          | "(?:[^"\\\n]|\\.)*+"? | '(?:[^'\\\n]|\\.)*+'?))  # one left open ends with its line
      | (?P<number>\d[\w.]*)
      | (?P<name>\w+)
      | (?P<symbol>[-+*/%<>=!&|^~@]+|[.\[\]{}])
      | [\s\S] | \Z)""",
    re.VERBOSE | re.MULTILINE,
)

Fingerprints = NDArray[np.uint64]


class TokenizedFile:
    """In a fingerprint, a token counts as its kind and the distance back to its last use in that run.

    So `a = a + b` matches `x = x + y` but not `x = y + z` (Baker's parameterised matching).
    """

    def __init__(self, name: str, data: bytes) -> None:
        text = decode_text(data).replace("\xa0", " ")  # as in code pasted from a web page
        self.name, self.lines = name, text.split("\n")
        self.token_lines: list[int] = []  # the line that each token is on
        kinds, gaps = [], []
        last_seen: dict[tuple[str, str], int] = {}
        for position, (kind, word, line) in enumerate(tokens(text)):
            kinds.append(zlib.crc32(kind.encode()) << 8)  # The low bits are left for the gap.
            gaps.append(position - last_seen.get((kind, word), position))
            self.token_lines.append(line)
            last_seen[kind, word] = position
        codes, count = np.array([kinds, gaps], np.uint64), max(len(kinds) - RUN + 1, 0)
        self.fingerprints = np.zeros(count, np.uint64)  # of the run that starts at each token
        for offset in range(RUN):
            code, gap = codes[:, offset : offset + count]
            self.fingerprints = (self.fingerprints + code + gap * (gap <= offset)) * _MULTIPLIER


def tokens(text: str) -> Iterator[tuple[str, str, int]]:
    """Yield each token's kind, text and line from 0. A keyword or a symbol is a kind of its own."""
    line = 0
    for match in _TOKEN.finditer(text):
        if kind := match.lastgroup:
            word = match[kind]
            if word == "elif":  # the same as `else: if`
                yield from (("else", "else", line), ("if", "if", line))
            elif kind == "symbol" or keyword.iskeyword(word):
                yield word, word, line
            elif kind not in ("newline", "ignored"):
                yield kind, word[1:-1] if kind == "string" else word, line
            line += word.count("\n")


def distinct_fingerprints(files: Mapping[str, bytes]) -> Fingerprints:
    """The files' fingerprints, sorted. Code that a student repeats in several files counts once."""
    return np.unique(joined(TokenizedFile(*file).fingerprints for file in files.items()))


def joined(parts: Iterable[Fingerprints]) -> Fingerprints:
    return np.concatenate([np.empty(0, np.uint64), *parts])
