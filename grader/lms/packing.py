"""Make a zip that is the same, byte for byte, whenever its files are."""

import io
import stat
import zipfile
from collections.abc import Collection, Mapping

_UNIX = 3


def zip_bytes(files: Mapping[str, str | bytes], executable: Collection[str] = ()) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name)  # dated 1980
            entry.create_system = _UNIX
            entry.external_attr = (stat.S_IFREG | (0o755 if name in executable else 0o644)) << 16
            data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
