"""Disguise a submission: new names, functions in another order, no comments and another layout."""

import ast
import random
from collections.abc import Iterator, Mapping

_NAME_FIELDS = ("id", "arg", "attr", "name")


def disguised(files: Mapping[str, str], seed: int = 0) -> dict[str, str]:
    """For reading only: the entry points are renamed too, so the result does not run."""
    rng = random.Random(seed)
    trees = {file: ast.parse(source) for file, source in files.items()}
    nodes = [node for tree in trees.values() for node in ast.walk(tree)]
    defined = sorted({name for name in _defined_names(nodes) if not name.startswith("__")})
    new_names = {name: f"v{rng.randrange(10**9)}" for name in defined}
    for node in nodes:
        for field in _NAME_FIELDS:
            if (name := getattr(node, field, None)) in new_names:
                setattr(node, field, new_names[name])
        if isinstance(node, ast.Module | ast.ClassDef):
            functions = [child for child in node.body if isinstance(child, ast.FunctionDef)]
            rng.shuffle(functions)
            node.body = [functions.pop() if isinstance(old, ast.FunctionDef) else old for old in node.body]
    return {file: ast.unparse(tree) + "\n" for file, tree in trees.items()}


def _defined_names(nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
