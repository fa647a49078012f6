"""Exchange lines of JSON with a child that may not read, may not answer, or may answer rubbish."""

import contextlib
import json
import queue
import threading
from typing import IO

from grader.student.core.link import LONGEST_REPLY
from grader.student.runner.lab_calls import Message

_MOST_ITEMS = 300_000  # `[],` is 3 bytes to send and 64 to hold
_LONGEST_WIDE_REPLY = LONGEST_REPLY // 4  # one emoji makes every character of a text take four bytes


class Channel:
    """The pipes to and from a child. A thread does the blocking, since Windows cannot poll a pipe."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self._outgoing: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self._incoming: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.is_receiving = False  # then the child may be waiting for the marker to read on
        threading.Thread(target=self._carry, args=(requests, replies), daemon=True).start()

    def send(self, request: Message) -> None:
        self._outgoing.put(request)

    def receive(self, seconds: float) -> Message | None:
        """The reply to the last request, which always has an "outcome"; None if it has not come yet."""
        try:
            line = self._incoming.get(timeout=seconds)
        except queue.Empty:
            return None
        return _decode(line) if line else {"outcome": "died"}

    def close(self) -> None:
        self._outgoing.put(None)

    def _carry(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        with contextlib.suppress(OSError), requests, replies:
            while (request := self._outgoing.get()) is not None:
                with contextlib.suppress(OSError):  # a dead child shows as the end of its replies
                    requests.write(json.dumps(request).encode() + b"\n")
                    requests.flush()
                first = replies.read(1)
                self.is_receiving = True
                self._incoming.put(first if first == b"\n" else first + replies.readline(LONGEST_REPLY))
                self.is_receiving = False


def _decode(line: bytes) -> Message:
    if len(line) > _LONGEST_WIDE_REPLY and b"\\u" in line:
        return {"outcome": "too-large"}
    if line.isascii() and sum(map(line.count, (b",", b"[", b"{"))) <= _MOST_ITEMS:
        with contextlib.suppress(ValueError, RecursionError):
            message = json.loads(line.decode("ascii"))
            if isinstance(message, dict) and isinstance(message.get("outcome"), str):
                return message
    return {"outcome": "unreadable"}
