"""Serve the page and its games on this machine alone. Every path begins with a secret token.

GET   ./                                   the page
POST  ./start?opponent=N                   start a game
GET   ./view?game=N                        wait for the next view; null if it is not ready yet
POST  ./answer?game=N&view=N&choice=N      answer a view's question
GET   ./replay?game=N                      a finished game, as a page
"""

from __future__ import annotations

import html
import json
import secrets
import socketserver
import threading
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from queue import Empty
from random import Random
from string import Template
from urllib.parse import parse_qsl

from grader.student.home.check import Kit
from grader.student.lab.play.running_game import Results, RunningGame, tally
from grader.student.lab.play.sitting import Abandoned, Playable, View
from grader.student.watch import page
from grader.student.watch.scene_recording import new_recording

_WEB = Path(__file__).parent / "web"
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

    def __init__(self, playable: Playable, kit: Kit, folder: str, seed: int | None, port: int = 0) -> None:
        """One game runs at a time. With a `seed`, each has the same chance as the last."""
        self._playable, self._kit, self._folder, self._seed = playable, kit, folder, seed
        self._results: list[Results] = [[] for _ in playable.opponents]
        self._lock = threading.Lock()
        self._games: dict[int, RunningGame] = {}  # only the latest, by its number
        self.token = secrets.token_urlsafe(18)
        super().__init__((_LOOPBACK, port), _Handler)
        self.address = f"http://{_LOOPBACK}:{self.server_address[1]}/{self.token}/"

    def page(self) -> str:
        """The page draws with the replay's own scripts."""
        playable, opponents = self._playable, [opponent._asdict() for opponent in self._playable.opponents]
        setup = {"opponents": opponents, "rules": list(playable.rules), "tick": playable.tick}
        return Template(page.read(_WEB, "page.html")).substitute(
            title=html.escape(playable.scene.title or "Play"),
            style=page.player_style() + page.read(_WEB, "play.css"),
            setup=page.data_element({**new_recording(playable.scene), **setup}),
            script=page.drawing_script() + page.read(_WEB, "steering.js", "picking.js", "play.js"),
        )

    def start(self, opponent: int) -> View:
        """Leave any game that is running, and start one against the opponent of this index."""
        if opponent >= len(self._results):
            raise ValueError(f"there is no opponent {opponent}")
        results, playable = self._results[opponent], self._playable
        game = RunningGame(
            playable, playable.opponents[opponent], Random(self._seed), self._kit, self._folder
        )
        with self._lock:
            self._leave()
            self._games = {(number := max(self._games, default=0) + 1): game}
        started = {"game": number, "tally": tally(results)}
        threading.Thread(target=game.run, args=[results], daemon=True).start()
        return started

    def game(self, number: int) -> RunningGame:
        if not (game := self._games.get(number)):
            raise Abandoned
        return game

    def server_close(self) -> None:
        self._leave()
        super().server_close()

    def _leave(self) -> None:
        for game in self._games.values():
            game.abandon()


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
            return self._refuse(HTTPStatus.FORBIDDEN, "Open the address that the command `play` printed.")
        try:
            return self._route(f"{self.command} {name}", dict(parse_qsl(query)))
        except Empty:
            return self._send_data(None)
        except Abandoned:
            if name == "replay":
                return self._refuse(HTTPStatus.GONE, "Only the latest game is kept. Save any that you want.")
            return self._send_data({"abandoned": True})
        except ValueError as error:
            return self._refuse(HTTPStatus.BAD_REQUEST, f"That cannot be done: {error}.")

    do_POST = do_GET

    def _route(self, route: str, query: dict[str, str]) -> None:
        def number(name: str) -> int:
            if not query.get(name, "").isdecimal():
                raise ValueError(f"`{name}` must be a whole number")
            return int(query[name])

        if route == "GET ":
            self._send("text/html", self.server.page())
        elif route == "POST start":
            self._send_data(self.server.start(number("opponent")))
        elif route == "GET view":
            self._send_data(self.server.game(number("game")).views.get(timeout=_POLL_SECONDS))
        elif route == "POST answer":
            self.server.game(number("game")).take_answer(number("view"), number("choice"))
            self._send_data({})
        elif route == "GET replay":
            self._send("text/html", self.server.game(number("game")).replay_page())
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
