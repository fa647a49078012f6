"""Students' code as HTML, a line at a time."""

from functools import lru_cache

from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

_MOST_COLOURED = 100_000  # characters; a longer file would be slow to open


@lru_cache(32)
def highlighted(text: str) -> list[Markup]:
    lines = text.removesuffix("\n").split("\n")
    if len(text) > _MOST_COLOURED:
        return list(map(escape, lines))
    markup = highlight(text, PythonLexer(stripnl=False), HtmlFormatter(nowrap=True))
    return list(map(Markup, markup.split("\n")[: len(lines)]))
