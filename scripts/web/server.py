"""Binds a socket, and runs the routes on it with uvicorn."""

import errno
import socket

import uvicorn

from strongsolve import system
from strongsolve.api import Database
from strongsolve.kit.errors import StrongsolveError, quoted
from strongsolve.scripts.web.guard import is_loopback
from strongsolve.scripts.web.routes import make_app


def listen(host: str, port: int) -> socket.socket:
    """Port 0 takes any free one."""
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, 0, socket.SOCK_STREAM)[
            0
        ]
        # asyncio turns Nagle's delay off only for a socket that names its protocol.
        listener = socket.socket(family, kind, protocol)
    except (OSError, UnicodeError) as error:
        raise StrongsolveError(f"cannot listen on {quoted(host)}: {error}") from None
    try:
        system.allow_quick_rebinding(listener)
        listener.bind(address)
        listener.listen(1024)
    except OSError as error:
        listener.close()
        advice = "; choose another with --port" if error.errno == errno.EADDRINUSE else ""
        raise StrongsolveError(
            f"cannot listen on {host} port {port}: {error.strerror}{advice}"
        ) from None
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


def make_server(shelf: dict[str, Database], listener: socket.socket) -> uvicorn.Server:
    """Start it with `run([listener])`."""
    config = uvicorn.Config(
        make_app(shelf, local=is_loopback(listener.getsockname()[0])),
        log_level="error",
        access_log=False,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=1,
    )
    return uvicorn.Server(config)
