"""Make a zip that is the same, byte for byte, whenever its files are."""

import io
import stat
import zipfile
from collections.abc import Collection, Iterable, Mapping
from typing import IO

from grader.marking.atomic import encoded

_UNIX = 3
Files = Iterable[tuple[str, str | bytes]]


def zip_bytes(
    files: Mapping[str, str | bytes], executable: Collection[str] = (), method: int = zipfile.ZIP_DEFLATED
) -> bytes:
    packed = io.BytesIO()
    write_zip(packed, sorted(files.items()), executable, method)
    return packed.getvalue()


def write_zip(
    file: IO[bytes], files: Files, executable: Collection[str] = (), method: int = zipfile.ZIP_DEFLATED
) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in files:
            entry = zipfile.ZipInfo(name)  # dated 1980
            entry.create_system = _UNIX
            entry.external_attr = (stat.S_IFREG | (0o755 if name in executable else 0o644)) << 16
            archive.writestr(entry, encoded(content) if isinstance(content, str) else content, method)
