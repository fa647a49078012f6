"""The levels of containment, in words for the instructor."""

from enum import StrEnum

WASM_PYTHON = "3.14"  # the version that componentize-py carries


class Level(StrEnum):
    """How student code is contained. The last that works is used, since bubblewrap runs code faster."""

    WASM = "wasm"
    BUBBLEWRAP = "bubblewrap"


def rank(name: str) -> int:
    """A level's place in that order. Stored results can name one that is gone, which ranks lowest."""
    return list(Level).index(Level(name)) if name in list(Level) else -1


_DESCRIPTIONS: dict[str, str] = {
    Level.WASM: (
        f"A submission runs in WebAssembly, on Python {WASM_PYTHON} whatever the course's is. It sees only "
        "its own files, and has no network, threads or other programs."
    ),
    Level.BUBBLEWRAP: (
        "A submission sees only Python and its own files. It cannot write outside its scratch folder, "
        "use the network or see other processes."
    ),
}


def describe(name: str) -> str:
    return _DESCRIPTIONS.get(name, "")
