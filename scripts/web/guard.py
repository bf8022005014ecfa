"""Refuses requests that are long, or meant for another host, before any route sees them."""

from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_URL_BYTES = 8192
MOST_RECORD_BYTES = 2_000_000
POSTED = "record"  # the one route that takes a body

_HEADERS = [
    (b"content-security-policy", b"default-src 'self'; base-uri 'none'; frame-ancestors 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-cache"),
]


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


class Guard:
    """With `local`, the Host header must be a loopback name.

    Otherwise any site could point a name of its own at 127.0.0.1 and read the answers.
    """

    def __init__(self, app: ASGIApp, local: bool) -> None:
        self._app, self._local = app, local

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        app = self._app
        if refusal := self._refusal(scope):
            app = JSONResponse({"error": refusal[1]}, refusal[0], {"connection": "close"})
        await app(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers = dict(scope["headers"])
        if self._local and not is_loopback(_host_name(headers.get(b"host", b""))):
            return 403, "this server answers only to localhost; see --host"
        if len(scope["raw_path"]) + len(scope["query_string"]) > MOST_URL_BYTES:
            return 414, f"the request is too long: the limit is {MOST_URL_BYTES} bytes"
        if scope["method"] == "POST" and scope["path"].endswith(f"/{POSTED}"):
            length = headers.get(b"content-length", b"")
            if not length.isdigit() or b"transfer-encoding" in headers:
                return 411, "a record needs a length"
            too_long = f"the record is too long: the limit is {MOST_RECORD_BYTES:,} bytes"
            return (413, too_long) if int(length) > MOST_RECORD_BYTES else None
        if scope["method"] not in ("GET", "HEAD"):
            return 405, "only GET requests are answered"
        if headers.get(b"content-length", b"0") != b"0" or b"transfer-encoding" in headers:
            return 413, "a request may have no body"
        return None


def _host_name(header: bytes) -> str:
    with suppress(ValueError):
        return urlsplit(f"//{header.decode()}").hostname or ""
    return ""
