"""Read and write the JSON files that `pull` and `push` keep."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from grader.marking.errors import SetupError
from grader.marking.saved_text import read_bytes
from grader.marking.store.copies import read_copy, write_copy
from grader.marking.writing import write_atomically

Record = TypeVar("Record", bound=BaseModel)


def read_record(path: Path, model: type[Record], remedy: str, copy: Path | None = None) -> Record:
    """Read a record, from its `copy` if that is sound, since only the copy has a checksum."""
    try:
        return model.model_validate_json((copy and read_copy(copy)) or read_bytes(path))
    except ValidationError as error:
        if any(fault["loc"] == ("format",) and fault["type"] != "missing" for fault in error.errors()):
            raise SetupError(f"{path} was written by a newer pacgrade. Upgrade to open it.") from None
        raise SetupError(f"{path} is damaged: {error.errors()[0]['msg']}. {remedy}") from None


def write_record(path: Path, record: BaseModel, copy: Path | None = None) -> None:
    text = record.model_dump_json(indent=1) + "\n"
    if copy:
        write_copy(copy, text)
    write_atomically(path, text)
