"""How much one submission may hold. docs/submissions.md states these figures."""

from dataclasses import dataclass, replace

MB = 1_000_000

MOST_ENTRIES = 60_000  # room for several virtual environments
MOST_INDEX_BYTES = 10 * MB  # a zip's list of its entries, which is read whole
MOST_UNPACKED_BYTES = 500 * MB  # of zips within zips
MOST_ARCHIVES = 50
MOST_NESTED_ARCHIVES = 4
MOST_FOLDER_DEPTH = 40
MOST_SOURCE_FILES = 1000
MOST_SOURCE_BYTES = 5 * MB
MOST_DOCUMENTS = 100  # other files, which are kept only if something is marked by hand
MOST_DOCUMENT_BYTES = 50 * MB


class Unreadable(Exception):
    """A file or submission cannot be read. The message is worded to follow "could not be read:"."""


class OverLimit(Unreadable):
    """A submission is too large. This ends its reading, where other faults cost only the file at hand."""


@dataclass
class Quota:
    most: int
    complaint: str  # with a place for `most`, counted in `unit`s
    unit: int = 1
    used: int = 0

    def spend(self, amount: int) -> None:
        self.used += amount
        if self.used > self.most:
            raise OverLimit(self.complaint.format(self.most // self.unit))


class Budget:
    """One submission's allowances. All its zips share them, so nesting multiplies nothing."""

    def __init__(self) -> None:
        self.listed = Quota(MOST_ENTRIES, "it holds more than {:,} files and folders")
        self.visited = replace(self.listed)
        self.index_bytes = Quota(MOST_INDEX_BYTES, "its list of files is longer than {} MB", MB)
        self.unpacked_bytes = Quota(MOST_UNPACKED_BYTES, "it unpacks to more than {} MB", MB)
        self.archives = Quota(MOST_ARCHIVES, "it holds more than {} archives")
        self.source_files = Quota(MOST_SOURCE_FILES, "it holds more than {:,} Python files")
        self.source_bytes = Quota(MOST_SOURCE_BYTES, "its Python files come to more than {} MB", MB)
