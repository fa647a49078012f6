"""Talk to one Moodle site. This is the only module that holds the token."""

import base64
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain
from typing import Any, TypeVar

import httpx

from grader.marking.addresses import is_loopback
from grader.marking.errors import SetupError
from grader.student.text import printable

PAUSES_SECONDS = (1, 5, 15)  # one before each retry
TIMEOUT_SECONDS = 120
AT_ONCE = 4  # requests, which is fewer than one browser makes

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_PAGE = re.compile(r"(.*)/mod/assign/view\.php")
_ERROR = re.compile(rb'\{.*"errorcode":')
_NO_SERVICES = (
    "Ask the site's administrator to enable web services for mobile devices, or use the download and the "
    "worksheet: see docs/platforms.md."
)
_NEW_TOKEN = "The token is wrong, has expired, or is another site's. docs/platforms.md says how to get one."
_NO_RIGHT = "Check the address, and that the token is of a teacher who may grade this assignment."
# Errors that no later call would get past.
_SITE_REMEDIES = {
    "invalidtoken": _NEW_TOKEN,
    "accessexception": f"The token may have expired, or its service may be off or lack this. {_NO_SERVICES}",
    "enablewsdescription": _NO_SERVICES,
    "servicenotavailable": _NO_SERVICES,
    "sitemaintenance": "Give the same command when the site is back.",
    "sitepolicynotagreed": "Log in to Moodle in a browser, and accept its policy.",
    "userisfilteredout": "Clear the filters on the assignment's Submissions page, and try again.",
}
_REMEDIES = dict.fromkeys(("nopermission", "nopermissions", "requireloginerror"), _NO_RIGHT)


class MoodleRefusal(SetupError):
    """Moodle refused one request. Others, such as the next student's, may still succeed."""


def read_address(text: str) -> tuple[str, int]:
    """Read an assignment's address as a site and a number. One that would expose the token is refused."""
    with suppress(httpx.InvalidURL):
        url = httpx.URL(text.strip())
        page, module = _PAGE.fullmatch(url.path), url.params.get("id", "")
        if page and url.host and re.fullmatch("[0-9]{1,18}", module):
            if not (url.scheme == "https" or (url.scheme == "http" and is_loopback(url.host))):
                raise SetupError("The address must start with https://, or others could read the token.")
            site = httpx.URL(scheme=url.scheme, host=url.host, port=url.port, path=page[1])
            return str(site).rstrip("/"), int(module)
    raise SetupError(
        "That is not an assignment's address. Open the assignment and copy the address from the browser, "
        'in quotes: "https://moodle.example/mod/assign/view.php?id=123".'
    )


def read_token(text: str) -> str:
    """Take a token, bare or inside the link with which Moodle opens its mobile app."""
    token = text.strip()
    if "://token=" in token:
        with suppress(ValueError, IndexError):
            token = base64.b64decode(token.partition("://token=")[2].rstrip("/")).decode().split(":::")[1]
    if not re.fullmatch("[A-Za-z0-9]{16,128}", token):
        raise SetupError("That is not a Moodle token. docs/platforms.md says how to get one.")
    return token


class Site:
    """A connection to a site. The token goes in the body of each request, and no redirect is followed."""

    def __init__(self, address: str, token: str) -> None:
        self.address, self._token = address, token
        # A proxy could read plain HTTP, so only HTTPS may take the one that the environment names.
        self._client = httpx.Client(timeout=TIMEOUT_SECONDS, trust_env=address.startswith("https:"))
        self.close = self._client.close

    def call(self, function: str, **arguments: object) -> Any:
        """Call a web service function. It may be sent more than once, so it must be safe to repeat."""
        # These come first, since PHP drops the last fields of a long request.
        form = {"wstoken": self._token, "moodlewsrestformat": "json", "wsfunction": function}
        form |= _fields({"moodlewssettingraw": True, **arguments})
        return self._json(function, self._post(f"{self.address}/webservice/rest/server.php", form))

    def download(self, url: str, size: int | None = None) -> bytes | None:
        """Fetch a file. None if there is no such file."""
        if not url.startswith(f"{self.address}/webservice/pluginfile.php"):
            raise MoodleRefusal(f"A file is kept outside {self.address}, where the token is not sent.")
        reply = self._post(url, {"token": self._token})
        if reply.status_code == httpx.codes.NOT_FOUND:
            return None
        # Errors too come with a 200. A site that keeps its files in object storage names no attachment.
        is_error = "content-disposition" not in reply.headers and _ERROR.match(reply.content[:2000])
        if is_error or reply.status_code != httpx.codes.OK:
            self._json("a request for a file", reply)
        elif size in (None, len(reply.content)):
            return reply.content
        raise MoodleRefusal("Moodle sent something else in place of a file, or only part of it. Try again.")

    def upload(self, files: Mapping[str, bytes]) -> int:
        """Put files, named by their paths, into a new draft area. Returns its number."""
        area = 0
        for folder in sorted({path.rpartition("/")[0] for path in files}):
            inside = [path for path in files if path.rpartition("/")[0] == folder]
            parts = {f"file_{n}": (path.rpartition("/")[2], files[path]) for n, path in enumerate(inside)}
            form = {"token": self._token, "itemid": str(area), "filepath": f"/{folder}/".replace("//", "/")}
            stored = self._json("an upload", self._post(f"{self.address}/webservice/upload.php", form, parts))
            faults = [self._quoted(each["error"]) for each in stored if "error" in each]
            if faults or len(stored) != len(parts):
                raise MoodleRefusal(f"Moodle did not take every feedback file. {' '.join(faults)}".strip())
            area = stored[0]["itemid"]
        return area

    def _post(
        self, url: str, form: dict[str, str], files: dict[str, tuple[str, bytes]] | None = None
    ) -> httpx.Response:
        for pause in (0, *PAUSES_SECONDS):
            time.sleep(pause)
            try:
                reply = self._client.post(url, data=form, files=files)
            except httpx.TimeoutException:
                cause = f"it timed out after {TIMEOUT_SECONDS} seconds"
            except httpx.RequestError as error:
                cause = self._quoted(error).rstrip(".") or "the connection was dropped"
            else:
                if not (reply.is_server_error or reply.status_code == httpx.codes.TOO_MANY_REQUESTS):
                    return reply
                cause = f"HTTP {reply.status_code}"
        raise SetupError(
            f"{self.address} gave no answer in {len(PAUSES_SECONDS) + 1} tries: {cause}. "
            "Check that it opens in a browser, then give the same command: it resumes."
        )

    def _json(self, request: str, reply: httpx.Response) -> Any:
        """Read a reply, raising the error that it holds, whatever its HTTP status."""
        if reply.is_redirect:
            raise SetupError(
                f"{self.address} sent {request} elsewhere, and the token does not follow. Use the address "
                "that the browser shows once you are logged in. If this is it, a log-in page may stand in "
                f"front of the web services. {_NO_SERVICES}"
            )
        if reply.status_code == httpx.codes.REQUEST_ENTITY_TOO_LARGE:
            raise MoodleRefusal(f"The site refused {request} as too large. Ask its administrator.")
        try:
            data = reply.json()
        except ValueError:
            raise SetupError(
                f"{self.address} did not answer {request} as Moodle's web services do "
                f"(HTTP {reply.status_code}). They may be off. {_NO_SERVICES}"
            ) from None
        if isinstance(data, dict) and "errorcode" in data:
            code, words = str(data["errorcode"]), data.get("message") or data.get("error")
            said = f"Moodle refused {request}: {self._quoted(words).rstrip('.')} ({self._quoted(code)})."
            if code in _SITE_REMEDIES:
                raise SetupError(f"{said} {_SITE_REMEDIES[code]}")
            raise MoodleRefusal(f"{said} {_REMEDIES.get(code, '')}".strip())
        if reply.is_error:
            raise SetupError(f"{self.address} answered {request} with HTTP {reply.status_code}. Try later.")
        return data

    def _quoted(self, words: object) -> str:
        """Someone else's words, safe to print even if they echo the request."""
        return printable(str(words).replace(self._token, "[token]"))


def several_at_once(
    work: Callable[[Item], list[Outcome]], items: Sequence[Item], progress: Callable[[float], None]
) -> list[Outcome]:
    """Join what `work` gives for each item. The first goes alone, so that a fault of all strikes once."""
    outcomes = []
    with ThreadPoolExecutor(AT_ONCE) as pool:
        batches = (pool.map(work, some) for some in (items[:1], items[1:]))
        for done, some in enumerate(chain.from_iterable(batches), 1):
            outcomes += some
            progress(done / len(items))
    return outcomes


def _fields(value: object, name: str = "") -> Iterator[tuple[str, str]]:
    """Flatten nested arguments as PHP reads them: `plugindata[editor][text]`."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _fields(item, f"{name}[{key}]" if name else str(key))
    elif value is not None:
        yield name, str(int(value) if isinstance(value, bool) else value)
