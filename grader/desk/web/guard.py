"""Refuse each request that lacks the token, names another host, comes from another site or is too large."""

import secrets
from urllib.parse import urlsplit

from flask import Flask, abort, g, redirect, request
from werkzeug.wrappers import Response

from grader.marking.addresses import is_loopback
from grader.student.core.hashing import digest

MOST_REQUEST_BYTES = 2_000_000

# Only the page's own script runs, so markup that slipped through escaping would still do nothing.
_POLICY = (
    "default-src 'none'; script-src 'nonce-{}'; style-src 'unsafe-inline'; img-src data:; "
    "connect-src 'self'; frame-src 'self'; form-action 'self'; frame-ancestors 'self'; base-uri 'none'"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def guard(app: Flask, token: str) -> None:
    app.config.update(MAX_CONTENT_LENGTH=MOST_REQUEST_BYTES, MAX_FORM_MEMORY_SIZE=MOST_REQUEST_BYTES)
    cookie = f"desk-{digest(token)[:8]}"  # a browser shares cookies among the ports of a host

    def is_token(given: str) -> bool:
        return secrets.compare_digest(given.encode("utf-8", "replace"), token.encode())

    @app.before_request
    def check() -> Response | None:
        g.nonce = secrets.token_urlsafe(16)
        if not is_loopback(urlsplit(request.host_url).hostname or ""):  # A tunnel may change the port.
            abort(403, "The desk does not answer to this host name. Use the address that it printed.")
        is_reading = request.method in ("GET", "HEAD")
        if request.origin != f"http://{request.host}" and (request.origin or not is_reading):
            abort(403, "This request did not come from one of the desk's own pages.")
        if is_reading and is_token(request.args.get("token", "")):
            response = redirect("/")  # so that the token is in no page's address
            response.set_cookie(cookie, token, httponly=True, samesite="Lax")
            return response
        if not is_token(request.cookies.get(cookie, "")):
            abort(403, "Open the address that `pacgrade serve` printed. It has a new token at each start.")
        if (request.content_length or 0) > MOST_REQUEST_BYTES:
            abort(413, f"The desk takes at most {MOST_REQUEST_BYTES // 10**6} MB in one request.")
        return None

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Content-Security-Policy", _POLICY.format(g.get("nonce")))
        return response
