"""How long a first answer takes: each job runs with an empty cache of compiled code."""

import tempfile
from pathlib import Path
from statistics import median

from measure import PROGRAM, measure, print_row

RUNS = 3
BATCH = f'[[job]]\ngame = "./mygame.py"\nsweep = {{ size = {list(range(11, 61))} }}\n'
JOBS = {
    "`solve tictactoe`": ["solve", "tictactoe"],
    "`solve`, of the game that `new` writes": ["solve", "./mygame.py"],
    "a `batch` of that game in 50 sizes, verified": ["batch", "sizes.toml"],
    "the same with `play = false`": ["batch", "unplayed.toml"],
    "`solve quixo:size=4`": ["solve", "quixo:size=4"],
    "`solve examples/teeko.py`": [
        "solve",
        str(Path(__file__).absolute().parents[1] / "examples/teeko.py"),
    ],
}


def seconds(words: list[str]) -> float:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        measure([*PROGRAM, "new", "mygame"], folder)
        (folder / "sizes.toml").write_text(BATCH)
        (folder / "unplayed.toml").write_text(f"play = false\n{BATCH}")
        command = [*PROGRAM, *words, *["--threads", "2"] * (words[0] == "solve")]
        return measure(command, folder, STRONGSOLVE_CACHE=str(folder / "cache")).seconds


def main() -> None:
    print_row("job", f"median of {RUNS}", "range", header=True)
    for job, words in JOBS.items():
        times = [seconds(words) for _ in range(RUNS)]
        print_row(job, f"{median(times):.1f} s", f"{min(times):.1f} to {max(times):.1f} s")


if __name__ == "__main__":
    main()
