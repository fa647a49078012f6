"""Write CSV that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable


def csv_text(rows: Iterable[Iterable[str]]) -> str:
    """With a BOM, without which Excel misreads accents."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_text, row) for row in rows)
    return "\ufeff" + text.getvalue()


def _as_text(cell: str) -> str:
    """A spreadsheet would run these as formulas. A lone dash is Moodle's "no date"."""
    return "'" + cell if cell != "-" and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
