"""Plain data, and its form as JSON: all that a lab's case holds, and all that student code can send back."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence, Set
from typing import Any

_DEEPEST = 60
_LARGEST_INTEGER = 2**256  # so that arithmetic with floats cannot overflow
_ENCODER = json.JSONEncoder(separators=(",", ":"))


class Opaque:
    """Stands for a value that is not plain data. It equals nothing else."""

    def __init__(self, type_name: str) -> None:
        self.type_name = type_name

    def __repr__(self) -> str:
        return f"<{self.type_name}>"


def encode(value: object) -> str:
    return _ENCODER.encode(to_json(value))


def decode(text: str) -> Any:
    """The reverse of `encode`. Raises ValueError for any other text."""
    try:
        return from_json(json.loads(text))
    except (TypeError, RecursionError) as error:
        raise ValueError(str(error)) from None


def plain(value: object) -> Any:
    """Make plain data: sequences become tuples, sets frozensets, and mappings and dataclasses dicts."""
    return decode(encode(value))


def to_json(value: Any) -> Any:
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, (tuple, list, Sequence)):
        return [to_json(item) for item in value]
    if isinstance(value, Mapping):
        if all(isinstance(key, str) and not key.startswith("$") for key in value):
            return {key: to_json(item) for key, item in value.items()}
        return {"$dict": [[to_json(key), to_json(item)] for key, item in value.items()]}
    if isinstance(value, Set):
        return {"$set": sorted(map(to_json, value), key=json.dumps)}
    if hasattr(type(value), "__dataclass_fields__"):
        return {name: to_json(getattr(value, name)) for name in value.__dataclass_fields__}
    if hasattr(type(value), "as_integer_ratio"):  # a Fraction or a Decimal
        return float(value)
    return {"$type": value.type_name if isinstance(value, Opaque) else type(value).__name__}


def from_json(data: Any, depth: int = 0) -> Any:
    if depth > _DEEPEST:
        raise ValueError("it is nested too deeply")
    if isinstance(data, list):
        return tuple([from_json(item, depth + 1) for item in data])
    if not isinstance(data, dict):
        return Opaque("huge int") if isinstance(data, int) and abs(data) > _LARGEST_INTEGER else data
    if "$dict" in data:
        return dict(from_json(data["$dict"], depth))
    if "$set" in data:
        return frozenset(from_json(data["$set"], depth))
    if "$type" in data:
        return Opaque(str(data["$type"])[:40])
    return {key: from_json(item, depth + 1) for key, item in data.items()}
