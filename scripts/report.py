"""`write_report`: the tables and figures of some databases, and two documents that hold them."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from strongsolve import system
from strongsolve.analysis.game_count import LOOPS
from strongsolve.api import Database
from strongsolve.db.drafts import drafting, require_allowed_name
from strongsolve.db.matchups import Play
from strongsolve.db.questions import Asked
from strongsolve.db.stats import Stats
from strongsolve.kit.errors import StrongsolveError
from strongsolve.scripts import tables
from strongsolve.scripts.pictures import style
from strongsolve.scripts.play_tables import MIDDLING_POSITIONS, is_small
from strongsolve.scripts.reports import contents, prose
from strongsolve.scripts.reports.document import Block, Document, Picture, as_html, as_latex
from strongsolve.scripts.tables import Table

_PLAY = Play()


def write_report(
    database: Database | Sequence[Database],
    folder: str | os.PathLike[str],
    scope: str | None = None,
    *,
    unique: bool = False,
    up_to: str | None = None,
    full: bool = False,
    title: str | None = None,
    author: str | None = None,
    by: Asked | None = None,
    play: bool | None = None,
    depth: int = _PLAY.depth,
    games: int = _PLAY.games,
    seed: int = _PLAY.seed,
    threads: int | None = None,
    memory: str | int | None = None,
    progress: Callable[[str, float | None], None] | None = None,
) -> list[Path]:
    """Write a report on one database, or on several side by side, and list its files.

    The settings are `Database.stats`'s. Unless `play` says, games are played if that is quick.
    """
    databases = [database] if isinstance(database, Database) else list(database)
    root, names = system.expanded(folder), [prose.name_of(one._loaded) for one in databases]
    if root.exists() and not root.is_dir():
        raise StrongsolveError(f"cannot write a report into {root}: it is not a folder")
    if not databases or (by is not None and databases[1:]):
        raise StrongsolveError("a report needs a database, and --by needs just one")
    is_usual = (
        scope in (None, "reachable")
        and not (unique or full)
        and (up_to, by, threads, Play(depth, games, seed)) == (None, None, None, _PLAY)
    )

    def stats_of(one: Database, label: str) -> Stats:
        plays = _is_quick_to_play(one, scope) if play is None else play
        if plays and is_usual and (kept := _kept_by_a_batch(one, memory)):
            return kept
        return one.stats(
            scope,
            unique=unique,
            up_to=up_to,
            full=full,
            by=by,
            play=plays,
            depth=depth,
            games=games,
            seed=seed,
            threads=threads,
            memory=memory,
            progress=progress and (lambda stage, done: progress(label + stage, done)),
        )

    count = len(databases)
    every = [stats_of(one, f"[{n}/{count}] " * (count > 1)) for n, one in enumerate(databases, 1)]
    require_allowed_name(root)
    if progress:
        progress("drawing", None)
    root.mkdir(parents=True, exist_ok=True)
    flags, byline = _flags(every, full, by), [author] if author else []
    name = " and ".join(dict.fromkeys(names)) if len(set(names)) < 3 else "Games"
    with style.styled():
        if databases[1:]:
            blocks, others = contents.variants(databases, every, flags), list[Block]()
            title = title or f"{name}: {len(every)} variants, strongly solved"
        else:
            blocks, others = contents.one_game(databases[0], every[0], flags)
            byline = [*filter(None, [prose.settings_text(every[0].game)]), *byline]
        document = Document(title or f"{name}, strongly solved", byline, blocks)
        files = [*_files([*blocks, *others]), ("report.tex", _text(partial(as_latex, document)))]
        files.append(("report.html", _text(partial(as_html, document, root))))
        for file, fill in files:
            with drafting(root / file) as draft:
                fill(draft)
    return [root / file for file, _ in files]


def _kept_by_a_batch(database: Database, memory: str | int | None) -> Stats | None:
    """But not what a lack of memory may have cut short, since there may be more now."""
    stats = database._kept_stats(memory)
    return stats if stats and {stats.games_note, stats.sampled_because} <= {"", LOOPS} else None


def _is_quick_to_play(database: Database, scope: str | None) -> bool:
    return scope != "all" and is_small(database.stats("all"), MIDDLING_POSITIONS)


def _flags(every: list[Stats], full: bool, by: Asked | None) -> list[str]:
    stats = next((one for one in every if one.play), every[0])
    flags = ["--scope", stats.scope, *["--unique"] * stats.unique, *["--full"] * full]
    flags += ["--up-to", stats.up_to] if stats.up_to else []
    flags += [f"--by={by}"] if isinstance(by, str) else []
    if stats.play:
        changed = [
            pair for pair in stats.play._asdict().items() if pair not in _PLAY._asdict().items()
        ]
        flags += ["--play"] * all(one.play for one in every)
        flags += [f"--{name}={number}" for name, number in changed]
    return flags


def _files(blocks: list[Block]) -> Iterator[tuple[str, Callable[[Path], object]]]:
    for block in blocks:
        if isinstance(block, Table):
            yield f"{block.name}.csv", partial(_write_csv, block)
            yield f"{block.name}.tex", _text(partial(tables.as_latex, tables.compact(block), True))
        elif isinstance(block, Picture):
            for form in ("pdf", "svg", "png"):
                yield f"{block.name}.{form}", partial(style.save, block.figure, form=form)


def _text(make: Callable[[], str]) -> Callable[[Path], object]:
    return lambda path: path.write_text(make().rstrip("\n") + "\n", "utf-8")


def _write_csv(table: Table, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        tables.write_csv(table, file)
