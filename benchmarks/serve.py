"""Times look-ups through `strongsolve serve` from 20 clients, and checks every answer.

    python benchmarks/serve.py [DB] [--requests N]

It starts its own server on loopback. With no DB it solves Connect Four 5x4 first. No position is
asked for twice until all that random play found have been. The status is 1 if an answer is wrong
or fewer than 500 come in a second.
"""

import argparse
import http.client
import json
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from urllib.parse import quote, urlencode, urlsplit

import psutil

import strongsolve
from strongsolve.scripts.output import query_object, sides_object, to_json
from strongsolve.scripts.summaries import unit_object
from strongsolve.showing.openings import opening

CLIENTS = 20
TARGET = 500


def expected_answers(database: strongsolve.Database, count: int) -> dict[str, object]:
    """`query`'s object for the positions of random games."""
    chance, answers, moves = random.Random(0), {}, []
    for ply in range(4 * count):
        position = (
            chance.choice(moves).position
            if moves and ply % 100
            else opening(database._lookup, chance)
        )
        answer, moves = database.probe(position), database.moves(position, traps=True)
        fields = query_object(answer, moves) | sides_object(answer) | unit_object(database)
        answers[position] = json.loads(to_json(fields))
        if len(answers) == count:
            break
    return answers


def ask_all(address: str, route: str, positions: list[str]) -> list[bytes]:
    connection, bodies = http.client.HTTPConnection(address, timeout=30), []
    for position in positions:
        connection.request("GET", f"{route}?{urlencode({'position': position})}")
        bodies.append(connection.getresponse().read())
    connection.close()
    return bodies


def measure(database: strongsolve.Database, requests: int) -> bool:
    answers = expected_answers(database, requests)
    positions = list(islice(cycle(answers), requests))
    shares = [positions[client::CLIENTS] for client in range(CLIENTS)]
    route = f"/api/{quote(database.path.stem)}/query"
    command = [sys.executable, "-m", "strongsolve.scripts", "serve", database.path, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address, process = urlsplit(server.stdout.readline()).netloc, psutil.Process(server.pid)
            ask_all(address, route, positions[:1])
            began, cpu = time.perf_counter(), sum(process.cpu_times()[:2])
            with ThreadPoolExecutor(CLIENTS) as clients:
                bodies = list(clients.map(lambda share: ask_all(address, route, share), shares))
            rate = requests / (time.perf_counter() - began)
            cpu = sum(process.cpu_times()[:2]) - cpu
        finally:
            server.terminate()
    wrong = sum(
        json.loads(body) != answers[position]
        for share, received in zip(shares, bodies, strict=True)
        for position, body in zip(share, received, strict=True)
    )
    print(
        f"{database.info()['game']}: {requests:,} look-ups of {len(answers):,} positions from "
        f"{CLIENTS} clients, {wrong} wrong; {rate:,.0f} a second, "
        f"{1000 * cpu / requests:.2f} ms of the server's CPU each"
    )
    return not wrong and rate >= TARGET


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", nargs="?", metavar="DB")
    parser.add_argument("--requests", type=int, default=3000, metavar="N")
    args = parser.parse_args()
    path = args.database
    with strongsolve.open_database(path) if path else strongsolve.solve("connect4") as database:
        return 0 if measure(database, args.requests) else 1


if __name__ == "__main__":
    sys.exit(main())
