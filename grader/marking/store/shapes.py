"""Give a stored record keys of its own, so that renaming a field in the code cannot break what is stored."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


@dataclass(frozen=True)
class Shape(Generic[Value]):
    """Turns a value into data that JSON can hold, and back."""

    write: Callable[[Value], Any]
    read: Callable[[Any], Value]


AS_IS: Shape[Any] = Shape(lambda value: value, lambda data: data)


def shape_of(kind: type[Value], /, **keys: Shape[Any]) -> Shape[Value]:
    """Make a dataclass's shape from a stored key and a shape for each field, in the fields' order."""
    names = dict(zip(keys, (field.name for field in fields(kind)), strict=True))  # type: ignore[arg-type]
    return Shape(
        lambda value: {key: keys[key].write(getattr(value, name)) for key, name in names.items()},
        lambda data: kind(**{name: keys[key].read(data[key]) for key, name in names.items() if key in data}),
    )


def many(shape: Shape[Any], container: Callable[[Any], Any] = list) -> Shape[Any]:
    return Shape(lambda values: list(map(shape.write, values)), lambda data: container(map(shape.read, data)))


def optional(shape: Shape[Value]) -> Shape[Value | None]:
    return Shape(lambda value: value and shape.write(value), lambda data: data and shape.read(data))
