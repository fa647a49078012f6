"""What a results folder remembers between commands."""

from grader.marking.store.database import FILE, FORMAT, Store

__all__ = ["FILE", "FORMAT", "Store"]
