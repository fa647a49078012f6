"""Keep a results folder to its owner, until they share it."""

import os
import shlex
import stat
from pathlib import Path

from grader.marking.errors import SetupError

PRIVATE_FOLDER = stat.S_IRWXU
_OTHERS = stat.S_IRWXG | stat.S_IRWXO


def keep_private(folder: Path, store: Path) -> None:
    """Close a folder to other users, unless its store has been opened to them, which is how it is shared."""
    mode = folder.stat().st_mode
    if mode & stat.S_ISVTX:
        raise SetupError(f"{folder} is open to every user. Give --out a folder of its own.")
    is_shared = store.exists() and store.stat().st_mode & _OTHERS
    if os.name == "posix" and not is_shared and folder.stat().st_uid == os.geteuid():
        folder.chmod(stat.S_IMODE(mode) & ~_OTHERS)


def check_readable(folder: Path, store: Path) -> None:
    """Raises SetupError, saying how to share the folder, if this user may not read it."""
    is_closed = os.path.isdir(folder) and not os.access(folder, os.R_OK | os.X_OK)
    if is_closed or (os.path.exists(store) and not os.access(store, os.R_OK)):
        name = shlex.quote(str(folder))
        raise SetupError(
            f"{folder} is private to the user who marked it. They can open the desk for you with `pacgrade "
            f"serve`, give you a copy, or share it with a group:\n"
            f"chgrp -R GROUP {name} && chmod -R g+rwX {name} && chmod g+s {name}"
        )
