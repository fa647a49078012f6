"""How much one submission may hold. docs/platforms.md states these figures."""

from collections import Counter
from enum import Enum

MB = 1_000_000


class Unreadable(Exception):
    """A file or submission cannot be read. The message is worded to follow "could not be read:"."""


class OverLimit(Unreadable):
    """A submission is too large. This ends its reading, where other faults cost only the file at hand."""


class Limit(Enum):
    """The most that is allowed, and what is said of more."""

    ENTRIES = 60_000, "it holds more than {most:,} files and folders"  # room for several virtual environments
    INDEX_BYTES = 10 * MB, "its list of files is longer than {mb} MB"  # a zip's list is read whole
    UNPACKED_BYTES = 500 * MB, "it unpacks to more than {mb} MB"  # of zips within zips
    ARCHIVES = 50, "it holds more than {most} archives"
    NESTED_ARCHIVES = 4, "its zips are nested more than {most} deep"
    NESTED_FOLDERS = 40, "its folders are nested more than {most} deep"
    SOURCE_FILES = 1000, "it holds more than {most:,} Python files"
    SOURCE_BYTES = 5 * MB, "its Python files come to more than {mb} MB"

    def check(self, amount: int) -> None:
        most, complaint = self.value
        if amount > most:
            raise OverLimit(complaint.format(most=most, mb=most // MB))


class Budget(Counter[Limit]):
    """What one submission has used. All its zips share it, so nesting multiplies nothing."""

    def spend(self, limit: Limit, amount: int) -> None:
        self[limit] += amount
        limit.check(self[limit])
