"""Reduce source text to the tokens that survive a disguise.

A pattern does this, not `ast` or `tokenize`, because those stop at a syntax error and differ between
versions of Python.
"""

import keyword
import re
from collections.abc import Iterator
from typing import NamedTuple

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
_KEYWORDS = frozenset(keyword.kwlist)


class Token(NamedTuple):
    kind: str  # "name", "string" or "number"; for a keyword or a symbol, its own text
    text: str
    line: int  # counted from 0


def tokens(text: str) -> Iterator[Token]:
    """Yield the tokens, without comments, docstrings, imports, the main block or light punctuation."""
    line = 0
    for match in _TOKEN.finditer(text):
        if kind := match.lastgroup:
            word = match[kind]
            if word == "elif":  # the same as `else: if`
                yield from (Token("else", "else", line), Token("if", "if", line))
            elif kind == "symbol" or word in _KEYWORDS:
                yield Token(word, word, line)
            elif kind not in ("newline", "ignored"):
                yield Token(kind, word[1:-1] if kind == "string" else word, line)
            line += word.count("\n")
