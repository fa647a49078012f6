"""Keep each student's bulky data in a temporary file, so that memory does not grow with the class."""

import pickle
import tempfile
import threading
import weakref
from collections.abc import Iterator, Mapping
from typing import Any

_BYTES_IN_MEMORY = 2**20  # a small class never touches the disk


class Spool:
    """A temporary file of pickled values. It has no name, and goes when the last thing kept in it does."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        self._turn = threading.Lock()
        weakref.finalize(self, self._file.close)

    def write(self, value: object) -> int:
        """Add a value, and return the place from which to read it."""
        with self._turn:
            place = self._file.seek(0, 2)
            self._file.write(pickle.dumps(value))
            return place

    def read(self, place: int) -> Any:
        with self._turn:
            self._file.seek(place)
            return pickle.load(self._file)


class SpooledFiles(Mapping[str, bytes]):
    __slots__ = ("_places", "_spool")

    def __init__(self, spool: Spool, files: Mapping[str, bytes]) -> None:
        self._spool = spool
        self._places = {name: spool.write(data) for name, data in files.items()}

    def __getitem__(self, name: str) -> bytes:
        data: bytes = self._spool.read(self._places[name])
        return data

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)
