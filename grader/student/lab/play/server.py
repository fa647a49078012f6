"""Serve the page and its games on this machine alone. Every path begins with a secret token.

GET   ./                                   the page
POST  ./start?opponent=N                   start a game
GET   ./view?game=N&view=N                 wait for a view; null if it is not ready yet
POST  ./answer?game=N&view=N&choice=N      answer a view's question
GET   ./replay?game=N                      a finished game, as a page
"""

from __future__ import annotations

import json
import secrets
import socketserver
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl

from grader.student.lab.play.feed import Abandoned
from grader.student.lab.play.page import play_page
from grader.student.lab.play.session import Session

_LOOPBACK = "127.0.0.1"
_POLL_SECONDS = 20
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:; "
        "connect-src 'self'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class PlayServer(socketserver.ThreadingTCPServer):
    """Not an HTTPServer, which looks up the machine's name, and on Windows shares a port that is in use."""

    daemon_threads = True

    def __init__(self, session: Session, port: int = 0) -> None:
        self.session = session
        self.token = secrets.token_urlsafe(18)
        super().__init__((_LOOPBACK, port), _Handler)
        self.address = f"http://{_LOOPBACK}:{self.server_address[1]}/{self.token}/"

    def server_close(self) -> None:
        self.session.close()
        super().server_close()


class _Handler(BaseHTTPRequestHandler):
    server: PlayServer
    protocol_version = "HTTP/1.1"  # one connection serves many ticks
    disable_nagle_algorithm = True  # which would hold each reply back by up to 200 ms

    def handle(self) -> None:
        with suppress(ConnectionError):  # the tab was closed
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """A log would hold the token, and several lines for each tick."""

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        token, slash, name = path[1:].partition("/")
        if not (secrets.compare_digest(token.encode(), self.server.token.encode()) and slash):
            return self._refuse(
                HTTPStatus.FORBIDDEN, "Open the address that `python -m grader play` printed."
            )
        try:
            return self._route(f"{self.command} {name}", dict(parse_qsl(query)))
        except Abandoned:
            return self._send_data({"abandoned": True})
        except ValueError as error:
            return self._refuse(HTTPStatus.BAD_REQUEST, f"That cannot be done: {error}.")

    do_POST = do_GET

    def _route(self, route: str, query: dict[str, str]) -> None:
        def number(name: str) -> int:
            if not query.get(name, "").isdecimal():
                raise ValueError(f"`{name}` must be a whole number")
            return int(query[name])

        session = self.server.session
        if route == "GET ":
            self._send("text/html", play_page(session.playable))
        elif route == "POST start":
            self._send_data(session.start(number("opponent")))
        elif route == "GET view":
            self._send_data(session.game(number("game")).feed.wait_for_view(number("view"), _POLL_SECONDS))
        elif route == "POST answer":
            session.game(number("game")).feed.answer(number("view"), number("choice"))
            self._send_data({})
        elif route == "GET replay":
            try:
                self._send("text/html", session.game(number("game")).replay())
            except Abandoned:
                self._refuse(HTTPStatus.GONE, "Only the latest game is kept. Save a replay to keep it.")
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such page.")

    def _send_data(self, data: object) -> None:
        self._send("application/json", json.dumps(data, separators=(",", ":")))

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self.close_connection = True  # any body that came with the request is left unread
        self._send("text/plain", reason, status)

    def _send(self, kind: str, text: str, status: HTTPStatus = HTTPStatus.OK) -> None:
        body = text.encode("utf-8", "replace")
        self.send_response(status)
        headers = {**_HEADERS, "Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
