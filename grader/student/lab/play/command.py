"""The command line of `play`."""

from __future__ import annotations

import importlib
import os
import threading
import webbrowser
from contextlib import suppress
from importlib.util import find_spec
from statistics import mode

from grader.student.core.plan import Plan
from grader.student.home.commands import FindKit, command_parser, find_files
from grader.student.home.kit import UsageError
from grader.student.lab.plan import MatchPlan
from grader.student.lab.play.server import PlayServer
from grader.student.lab.play.sitting import Playable

_LAST_PORT = 65535


def play_command(argv: list[str], find_kit: FindKit) -> int:
    parser = command_parser("play", "Play this lab's game yourself, in a browser.")
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")
    parser.add_argument("--port", metavar="N", type=int, default=0, help="by default, any that is free")
    parser.add_argument("--seed", metavar="N", type=int, help="make every game start and go the same way")
    arguments = parser.parse_args(argv)
    if not 0 <= arguments.port <= _LAST_PORT:
        parser.error(f"--port must be from 0 to {_LAST_PORT}")
    kit = find_kit(arguments.folder or os.curdir)
    playable, (folder, _) = find_playable(kit.plan), find_files(arguments.folder, kit.plan)
    try:
        server = PlayServer(playable, kit, folder, arguments.seed, arguments.port)
    except OSError as error:
        raise UsageError(f"Cannot listen on port {arguments.port}: {error.strerror}.") from None
    with server, suppress(KeyboardInterrupt):
        print(f"Play at {server.address}\nKeep this window open while you play. Ctrl-C stops.", flush=True)
        if not arguments.no_browser:  # opening one can last as long as the browser does
            threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.serve_forever()
    return 0


def find_playable(plan: Plan) -> Playable:
    """PLAY, from the play.py beside the lab's glue. A kit may hold parts of other labs too."""
    checks = [check for problem in plan.problems for check in problem.checks]
    glue = [check.seat if isinstance(check, MatchPlan) else check.probe for check in checks]
    package = mode(".".join(name.partition(":")[0].split(".")[:2]) for name in glue)
    module = f"{package}.play"
    playable = getattr(importlib.import_module(module), "PLAY", None) if find_spec(module) else None
    if not isinstance(playable, Playable):
        path = f"{module.replace('.', '/')}.py"
        raise UsageError(f"This lab has no game for you to play: it has no {path} that sets PLAY.")
    return playable
