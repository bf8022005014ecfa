"""Explore and play solved games in the browser.

Examples:
  strongsolve serve tictactoe c4.h5
  strongsolve serve results/ --port 8080
"""

import argparse
import sys
from contextlib import ExitStack

from strongsolve.kit.extras import require_extra
from strongsolve.scripts import options
from strongsolve.scripts.web.shelf import open_shelf


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "databases",
        nargs="+",
        metavar="DB",
        help="a file, a spec for its default file, or a folder",
    )
    options.add_game(parser)
    parser.add_argument(
        "--port", type=_port, default=8000, metavar="N", help="default: 8000; 0 takes any free one"
    )
    parser.add_argument(
        "--host", default="127.0.0.1", help="the address to listen on; default: this machine only"
    )


def run(args: argparse.Namespace) -> None:
    require_extra("web", "starlette", "uvicorn")
    from strongsolve.scripts.web import server

    with ExitStack() as stack:
        shelf = open_shelf(stack, args.databases, args.game)
        listener = stack.enter_context(server.listen(args.host, args.port))
        running = server.make_server(shelf, listener)
        print(server.address_of(listener), flush=True)
        print(f"serving {', '.join(shelf)}; Ctrl-C stops", file=sys.stderr)
        running.run([listener])


def _port(text: str) -> int:
    if not text.isdecimal() or len(text) > 5 or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)
