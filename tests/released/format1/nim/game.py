"""Nim. Players take turns to remove any number of stones from one heap. Whoever takes the last stone wins."""

Heaps = tuple[int, ...]
Move = tuple[int, int]  # which heap, and how many stones


def moves(heaps: Heaps) -> list[Move]:
    return [(heap, stones) for heap, size in enumerate(heaps) for stones in range(1, size + 1)]


def after(heaps: Heaps, move: Move) -> Heaps:
    heap, stones = move
    return tuple(size - stones * (index == heap) for index, size in enumerate(heaps))
