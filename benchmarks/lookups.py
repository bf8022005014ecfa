"""Prints what look-ups and statistics cost on Quixo 4x4."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from measure import PROGRAM, measure, print_row

import strongsolve
from strongsolve.kit.text import position_text

SPEC = "quixo:size=4"


def rate(count: int, action: Callable[[], object]) -> str:
    began = time.perf_counter()
    action()
    return f"{count / (time.perf_counter() - began):,.0f} a second"


def main() -> None:
    print_row("job", "measured", header=True)
    with tempfile.TemporaryDirectory() as name:
        folder, path = Path(name), Path(name, "quixo.h5")

        def seconds(*words: object) -> float:
            return measure([*PROGRAM, *words], STRONGSOLVE_CACHE=str(folder / "cache")).seconds

        seconds("solve", SPEC, "-o", path)
        for words in (["query"], ["stats", "--scope", "all"], ["stats"]):
            times = [seconds(*words, path) for _ in range(2)]
            print_row(f"`{' '.join(words)}`, whole process", f"{times[-1]:.2f} s")

        hashes = np.random.default_rng(0).integers(3**16, size=5_000_000)
        with strongsolve.open_database(path) as database:
            positions = [database.game.unhash(number) for number in hashes[:200_000].tolist()]
            texts = [position_text(database.game, position) for position in positions]
            print_row(
                "`probe` in a loop", rate(20_000, lambda: [*map(database.probe, texts[:20_000])])
            )
            database.probe_many(hashes[:5000])
            forms = {"text": texts, "hashes": hashes, "rows": np.tile(positions, (25, 1))}
            for form, many in forms.items():
                print_row(
                    f"`probe_many`, {form}", rate(len(many), partial(database.probe_many, many))
                )
        (folder / "list.txt").write_text("\n".join(texts[:50_000]))
        query = partial(seconds, "query", path, "--file", folder / "list.txt", "--json")
        print_row("`query --file`, whole process", rate(50_000, query))


if __name__ == "__main__":
    main()
