"""Carry views from a game's thread to the page's requests, and the person's answers back."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from typing import Any

View = dict[str, Any]  # plain data: what the page shows next


class Abandoned(BaseException):
    """The game was left. It unwinds the game's thread, so a lab's `except Exception` must not catch it."""


class Feed:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._views: list[View] = []
        self._choices: Sequence[object] = ()  # of the latest view
        self._chosen: int | None = None
        self._is_closed = False

    def publish(self, view: View, choices: Sequence[object] = ()) -> None:
        with self._changed:
            self.require_open()
            self._views.append(view)
            self._choices, self._chosen = choices, None
            self._changed.notify_all()

    def wait_for_answer(self) -> object:
        with self._changed:
            if not self._choices:
                raise ValueError("There is nothing to answer. Call `pick` or `steer` first, with a choice.")
            self._changed.wait_for(lambda: self._chosen is not None or self._is_closed)
            if self._chosen is None:
                raise Abandoned
            return self._choices[self._chosen]

    def wait_for_view(self, number: int, seconds: float) -> View | None:
        """The view of this number, from 0, or None if it does not come in time."""
        with self._changed:
            self._changed.wait_for(lambda: number < len(self._views) or self._is_closed, seconds)
            self.require_open()
            return self._views[number] if number < len(self._views) else None

    def answer(self, number: int, choice: int) -> None:
        """Take the person's answer to a view. A second answer, or one to an earlier view, is ignored."""
        with self._changed:
            if number == len(self._views) - 1 and self._chosen is None:
                if choice >= len(self._choices):
                    raise ValueError(f"view {number} has no choice {choice}")
                self._chosen = choice
                self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()

    def require_open(self) -> None:
        if self._is_closed:
            raise Abandoned
