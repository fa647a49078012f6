"""Put the desk's app together, and serve it until Ctrl-C."""

import logging
import secrets
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from flask import Flask
from werkzeug.serving import BaseWSGIServer, make_server

from grader.appeals import open_results
from grader.desk.web import forms, pages
from grader.desk.web.guard import guard
from grader.desk.web.publisher import Publisher
from grader.desk.web.state import Desk, ReplayOf
from grader.marking.addresses import is_loopback
from grader.marking.errors import SetupError


def serve(folder: Path, host: str, port: int, say: Callable[[str], None], replay_of: ReplayOf) -> None:
    with open_desk(folder, host, port, replay_of) as (server, address):
        say(f"The desk is at {address}")
        if not is_loopback(host):
            say("Other machines can reach it, and nothing is encrypted. An SSH tunnel is safer.")
        say("Whoever has that address can change marks. Each decision is saved at once. Ctrl-C stops.")
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            server.serve_forever()


@contextmanager
def open_desk(
    folder: Path, host: str = "127.0.0.1", port: int = 0, replay_of: ReplayOf = lambda text: None
) -> Iterator[tuple[BaseWSGIServer, str]]:
    """Give a server that is ready to run, and its address. The results are up to date when the block ends."""
    token = secrets.token_urlsafe(24)
    logging.getLogger("werkzeug").setLevel(logging.WARNING)  # its log of requests would hold the token
    with open_results(folder) as marked, _listen(host, port) as listener, Publisher(folder) as publisher:
        app = Flask(__name__, static_folder=None)
        app.extensions["desk"] = Desk(marked, publisher, replay_of)
        guard(app, token, host)
        app.register_blueprint(pages.routes)
        app.register_blueprint(forms.routes)
        port = listener.getsockname()[1]
        name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        with make_server(host, port, app, threaded=True, fd=listener.fileno()) as server:
            yield server, f"http://{name}:{port}/?token={token}"


def _listen(host: str, port: int) -> socket.socket:
    if not host.strip():
        raise SetupError("--host is empty.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise SetupError(f"Cannot listen on {host}, port {port}: {cause}. Check --host and --port.") from None
