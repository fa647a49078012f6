"""Save a learner's tables as JSON, and load them into another learner.

    {"format": 1, "games": 60, "q": [[state, action, value], ...], "counts": [...]}

`q`, and `counts` if there is one, are the learner's attributes: dicts from (state, action) to a number.
A state or an action is a whole number, a string, or a tuple of these.
"""

from __future__ import annotations

import json
import math
from typing import Any

FORMAT = 1
_TABLES = ("q", "counts")


class TableError(ValueError):
    """The tables cannot be saved or loaded. The message says why."""


def dump(learner: object, games: int) -> str:
    """The text of the file, an entry to a line. `games` is how many training games lie behind it."""
    parts = [f'"format": {FORMAT}', f'"games": {games}']
    for name, table in _tables_of(learner).items():
        for key, value in table.items():
            if not (isinstance(key, tuple) and _is_entry((*key, value))):
                raise TableError(
                    f"self.{name} holds {key!r}: {value!r}. To be saved, each key must be (state, action), "
                    "made of whole numbers, strings and tuples, and each value a finite number."
                )
        entries = ",".join(f"\n  {json.dumps([*key, value])}" for key, value in table.items())
        parts.append(f'"{name}": [{entries}\n ]')
    return "{\n " + ",\n ".join(parts) + "\n}\n"


def load(learner: object, text: str) -> int:
    """Put the saved entries into the learner's tables, all or none. Returns the games behind them."""
    saved, tables = _parse(text), _tables_of(learner)
    if (names := [name for name in _TABLES if name in saved]) != list(tables):
        raise TableError(f"It holds {' and '.join(names)}, but this learner has {' and '.join(tables)}.")
    entries = {name: _entries(name, saved[name]) for name in tables}
    for name, table in tables.items():
        table.update(entries[name])
    games: int = saved["games"]
    return games


def _tables_of(learner: object) -> dict[str, dict[Any, Any]]:
    tables = {name: table for name in _TABLES if isinstance(table := getattr(learner, name, None), dict)}
    if "q" not in tables:
        raise TableError("The learner has no dict called self.q, from (state, action) to a value.")
    return tables


def _parse(text: str) -> dict[str, Any]:
    try:
        saved = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise TableError(f"It is not JSON: {error}.") from None
    if not (isinstance(saved, dict) and "format" in saved):
        raise TableError('It is not a saved table: it has no "format".')
    if saved["format"] != FORMAT:
        raise TableError(f"It is in format {saved['format']!r}, and this kit reads format {FORMAT}.")
    if "q" not in saved:
        raise TableError('It is not a saved table: it has no "q".')
    if type(saved.get("games")) is not int or saved["games"] < 0:
        raise TableError('"games" must be a whole number, 0 or more.')
    return saved


def _entries(name: str, rows: object) -> dict[Any, float]:
    if not isinstance(rows, list):
        raise TableError(f'"{name}" must be a list of [state, action, value].')
    entries: dict[Any, float] = {}
    for number, row in enumerate(map(_with_tuples, rows), 1):
        if not _is_entry(row):
            raise TableError(
                f'Entry {number} of "{name}" is not [state, action, a finite number]: {row!r:.80}'
            )
        if row[:2] in entries:
            raise TableError(f'Entry {number} of "{name}" repeats state {row[0]!r} and action {row[1]!r}.')
        entries[row[:2]] = row[2]
    return entries


def _with_tuples(value: Any) -> Any:
    return tuple(map(_with_tuples, value)) if isinstance(value, list) else value


def _is_entry(row: object) -> bool:
    if not (isinstance(row, tuple) and len(row) == 3 and _is_key(row[:2])):
        return False
    return type(row[2]) is int or (isinstance(row[2], float) and math.isfinite(row[2]))


def _is_key(key: object) -> bool:
    return all(map(_is_key, key)) if isinstance(key, tuple) else isinstance(key, (int, str))
