"""Describe the public interface as plain data. `interface.json` is that description of release 0.1."""

import importlib
import inspect
import re

import typer.main

from grader.cli import app


def parameters(function):
    """Each as "name kind default". A default that is not plain data is just "optional"."""

    def default(value):
        if value is inspect.Parameter.empty:
            return "required"
        return repr(value) if isinstance(value, (str, int, float, tuple, type(None))) else "optional"

    found = inspect.signature(function).parameters.values()
    return [f"{each.name} {each.kind.name} {default(each.default)}" for each in found]


def members(kind):
    """The parameters of the constructor and of each public method. An attribute has None."""
    found = {}
    for base in (base for base in reversed(kind.__mro__) if base.__module__.startswith("grader")):
        assigned = re.findall(r"self\.(\w+)(?::[^=\n]+)? = ", inspect.getsource(base))
        for name in (*vars(base), *inspect.get_annotations(base), *assigned):
            member = getattr(kind, name, None)
            found[name] = parameters(member) if inspect.isfunction(member) else None
    found = {name: found[name] for name in sorted(found) if not name.startswith(("_", "model_"))}
    has_constructor = inspect.isfunction(kind.__init__) or hasattr(kind, "_fields")
    return {"()": parameters(kind), **found} if has_constructor else found


def describe(path):
    """`path` is "module:name"."""
    module, name = path.split(":")
    value = getattr(importlib.import_module(module), name)
    if inspect.isclass(value):
        return members(value)
    return {"()": parameters(value)} if callable(value) else {}


def commands():
    """The arguments of each `pacgrade` command in order, then its options."""

    def word(parameter):
        need = "required" if parameter.required else repr(str(parameter.default))
        return f"{parameter.opts[0]} {parameter.param_type_name} {need}"

    return {name: list(map(word, each.params)) for name, each in typer.main.get_command(app).commands.items()}
