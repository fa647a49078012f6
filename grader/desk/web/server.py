"""Put the desk's app together."""

import logging
import secrets
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from flask import Flask
from werkzeug.serving import BaseWSGIServer, make_server

from grader.appeals import open_results
from grader.desk.web import forms, pages
from grader.desk.web.guard import guard
from grader.desk.web.state import Desk, ReplayOf
from grader.marking.errors import SetupError
from grader.student.core.hashing import digest

_HOST = "127.0.0.1"
_PORTS = range(20_000, 30_000)


@contextmanager
def open_desk(
    folder: Path, port: int = 0, replay_of: ReplayOf = lambda text: None
) -> Iterator[tuple[BaseWSGIServer, str]]:
    """Give a server that is ready to run, and its address. The results are up to date when the block ends."""
    token, id = secrets.token_urlsafe(24), digest(str(folder.resolve()))[:8]
    logging.getLogger("werkzeug").setLevel(logging.WARNING)  # its log of requests would hold the token
    with open_results(folder) as marked, _listen(port, id) as listener:
        app, port = Flask(__name__, static_folder=None), listener.getsockname()[1]
        desk = app.extensions["desk"] = Desk(id, marked, replay_of)
        guard(app, token)
        app.before_request(desk.take_turn)
        app.teardown_request(desk.end_turn)
        app.register_blueprint(pages.routes)
        app.register_blueprint(forms.routes)
        with closing(desk.background), make_server(_HOST, port, app, True, fd=listener.fileno()) as server:
            yield server, f"http://{_HOST}:{port}/?token={token}"


def _listen(port: int, id: str) -> socket.socket:
    """With no `port`, prefer the folder's own, since a browser keeps what was typed under the port."""
    for each in [port] if port else [_PORTS[int(id, 16) % len(_PORTS)], 0]:
        with suppress(OSError):
            return socket.create_server((_HOST, each))
    raise SetupError(f"Port {port} is taken, or is not yours to use. Give another --port.")
