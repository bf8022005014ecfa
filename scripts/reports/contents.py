"""What a report says, for one game or for several variants."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from strongsolve.api import Answer, Database
from strongsolve.db.matchups import RANDOM, SHALLOW
from strongsolve.db.stats import VALUES, Stats
from strongsolve.kit.game import Value
from strongsolve.scripts import stats_tables
from strongsolve.scripts.counting import convention_of
from strongsolve.scripts.output import result_text
from strongsolve.scripts.pictures import boards, charts
from strongsolve.scripts.play_tables import figures_of
from strongsolve.scripts.reports import prose, variant_prose
from strongsolve.scripts.reports.document import Block, Heading, Line, Picture, Terms
from strongsolve.scripts.summaries import drawn_share, unit_text
from strongsolve.scripts.tables import Code, Table
from strongsolve.scripts.variants import (
    Variant,
    labels_of,
    settings_of,
    shares_of,
    side_order,
    sides_of,
    variants_table,
)


def one_game(database: Database, stats: Stats, flags: list[str]) -> tuple[list[Block], list[Block]]:
    """The blocks, and those that get files though the document leaves them out."""
    tables = {table.name: table for table in stats_tables.tables_of(stats)}
    words = [*prose.naming([database]), *flags]
    as_printed = (name for name in tables if name != "summary")  # which is shortened here
    commands = [(f"{x}.csv", prose.command("stats", *words, "--table", x)) for x in as_printed]
    summary = [row for row in tables["summary"].rows if row[1] is not None]
    counted = convention_of(stats)
    tables["summary"] = replace(tables["summary"], rows=summary, convention=counted)

    def taken(*names: str) -> list[Table]:
        return [tables.pop(name) for name in names if name in tables]

    play, others = [*_from_the_start(database, stats)], list[Block]()
    if stats.longest:
        line, picture = _longest(database, stats)
        if not _starts_longest(stats):
            play += [line, picture]
        else:
            (others if stats.by_record.kind == "puzzle" else play).append(picture)
    has_no_mistakes = stats.mistake_share == 0
    mistakes = ["No move throws the value away."] if has_no_mistakes else taken("mistakes")
    sections: dict[str, list[Block]] = {
        "The game": [*prose.rules_of(database), *_opening(database, stats)],
        "Best play": [*play, *taken("opening")],
        "Positions": [
            *taken("summary", "values", "sides", "groups"),
            *_charts(database, stats),
            *taken("remoteness", "margins", "plies"),
        ],
        "Imperfect play": [*taken("matchups"), *mistakes],
        "Provenance": [
            Terms(
                [
                    *prose.provenance(database),
                    prose.versions(),
                    ("The database", prose.solve_command(database)),
                    ("The tables", prose.command("stats", *words)),
                    ("This report", prose.command("report", *words, "-o", "report")),
                ]
            ),
            Terms(commands, "A command for each table, to which you can add --format csv"),
        ],
    }
    return [prose.abstract(database, stats), *_in_order(sections)], [*others, *tables.values()]


def variants(databases: Sequence[Database], every: list[Stats], flags: list[str]) -> list[Block]:
    compared = [_variant(*pair) for pair in zip(databases, every, strict=True)]
    columns = labels_of(compared)
    labels = [variant_prose.label_of(columns, n) for n in range(len(compared))]
    lines = [
        prose.line_from(
            database, stats.start, f"{label} ({result_text(stats.start, stats.winner)})"
        )
        for database, stats, label in zip(databases, every, labels, strict=True)
        if stats.start and stats.opening
    ]
    play = next((stats.play for stats in every if stats.play), None)
    rules = dict.fromkeys(part for one in databases for part in prose.rules_of(one))
    report = prose.command("report", *prose.naming(databases), *flags, "-o", "report")
    sections: dict[str, list[Block]] = {
        "The game": [*rules, *_shared(every), *_starts(databases, every, columns)],
        "Side by side": [
            variants_table(compared, "Results", play),
            _counts(every, columns),
            *_shares(compared, labels),
        ],
        "Best play": [*lines],
        "Provenance": [
            *(Terms(_brief_provenance(one)) for one in databases),
            Terms([prose.versions(), ("This report", report)]),
        ],
    }
    return [variant_prose.abstract(every, columns), *_in_order(sections)]


def _in_order(sections: dict[str, list[Block]]) -> Iterator[Block]:
    for title, blocks in sections.items():
        yield from [Heading(title), *blocks] if blocks else []


def _shared(every: list[Stats]) -> Iterator[str]:
    first, *others = (settings_of(stats.game).items() for stats in every)
    if shared := [pair for pair in first if all(pair in other for other in others)]:
        yield f"In every variant, {', '.join(f'{key} = {word}' for key, word in shared)}."


def _starts(
    databases: Sequence[Database], every: list[Stats], columns: dict[str, list[str]]
) -> Iterator[Picture]:
    """One picture for all the variants whose starts look alike."""
    groups: dict[Hashable, dict[int, Answer]] = {}
    for n, (database, stats) in enumerate(zip(databases, every, strict=True)):
        if stats.start:
            groups.setdefault(boards.look_of(database, stats.start), {})[n] = stats.start
    for number, group in enumerate(groups.values(), 1):
        first, label = min(group), variant_prose.group_label(columns, [*group], "; ")
        caption = "The start." if len(group) == len(every) else f"The start for {label}."
        yield Picture(
            f"start{number}", caption, boards.start_figure(databases[first], group[first])
        )


def _opening(database: Database, stats: Stats) -> Iterator[Picture]:
    if stats.start:
        mover = f", with {stats.start.side} to move" if stats.start.side else ""
        figure = boards.start_figure(database, stats.start)
        yield Picture("start", f"The start{mover}.", figure)
    if stats.opening:
        figure, caption = boards.opening_figure(database, stats.opening)
        yield Picture("opening", f"{caption}, valued with the move included.", figure)


def _from_the_start(database: Database, stats: Stats) -> Iterator[Block]:
    start, is_puzzle = stats.start, stats.by_record.kind == "puzzle"
    if start and stats.opening and (start.value == Value.WIN or not is_puzzle):
        words = "A shortest solution" if is_puzzle else "A game with best play by both sides"
        also = f", which is one of the {_extremes(stats)}" * _starts_longest(stats)
        yield prose.line_from(database, start, f"{words}, from the start{also}")
        if is_puzzle:
            figure, extent = boards.line_figure(database, start)
            yield Picture("solution", f"The solution from the start, {extent}.", figure)


def _longest(database: Database, stats: Stats) -> tuple[Line, Picture]:
    answer, kind = stats.longest[0], _extremes(stats)
    if stats.start and _starts_longest(stats) and stats.by_record.kind != "puzzle":
        answer = stats.start
    words = f"Best play in one of the {kind} ({result_text(answer, answer.winner)}), from"
    line = prose.line_from(database, answer, words)._replace(start=answer.position)
    figure, extent = boards.line_figure(database, answer)
    return line, Picture("longest", f"One of the {kind} under best play, {extent}.", figure)


def _extremes(stats: Stats) -> str:
    is_puzzle = stats.by_record.kind == "puzzle"
    return "widest wins" if stats.margins else "hardest positions" if is_puzzle else "longest wins"


def _starts_longest(stats: Stats) -> bool:
    """Whether best play from the start is already one of the longest wins."""
    if not (stats.start and stats.opening and stats.longest):
        return False
    worths = {(one.value, one.remoteness, one.margin) for one in (stats.start, stats.longest[0])}
    return len(worths) == 1


def _charts(database: Database, stats: Stats) -> Iterator[Picture]:
    counted = "counted as in the summary"
    if stats.margins:
        yield Picture("margins", f"Positions by margin ({counted}).", charts.margin_chart(stats))
    if (series := stats_tables.by_remoteness(stats)).length:
        caption = f"Positions by remoteness ({counted})."
        yield Picture("remoteness", caption, charts.remoteness_chart(series, unit_text(database)))
    if (series := stats_tables.by_ply(stats)).length:
        yield Picture("plies", f"Values by ply ({counted}).", charts.ply_chart(series))


def _variant(database: Database, stats: Stats) -> Variant:
    info, start = database.info(), stats.start
    length = start.remoteness if start and stats.metric == "end" else None
    value, margin = (start.value, start.margin) if start else (None, None)
    own_start, draws = info["start"] if info["custom_start"] else None, drawn_share(info)
    figures, order = figures_of(stats), side_order(database)
    return Variant(
        stats.game, own_start, value, stats.winner, length, margin, draws, figures, order
    )


def _counts(every: list[Stats], labels: dict[str, list[str]]) -> Table:
    rows = [
        [
            *(Code(own[n]) for own in labels.values()),
            stats.positions,
            *stats.values.values(),
            stats.longest[0].remoteness if stats.longest else None,
            stats.mean_branching,
        ]
        for n, stats in enumerate(every)
    ]
    counted = "; or ".join(dict.fromkeys(map(convention_of, every))) + "; lengths in plies"
    columns = [*labels, "positions", *VALUES, "longest win", "mean branching"]
    return Table("values", "Positions", counted, columns, rows, places=1)


def _shares(compared: list[Variant], labels: list[str]) -> Iterator[Picture]:
    sides, panels = sides_of(compared), {}
    played = [one for one in compared if one.figures]
    labels = [label for label, one in zip(labels, compared, strict=True) if one.figures]
    for player in (RANDOM, SHALLOW):
        shares = np.array([shares_of(one, player, sides) or [0, 0, 0] for one in played])
        if shares.any():
            panels[f"two {player} players"] = shares[:, [0, 2, 1]]
    if panels:
        legend = [f"won by {sides[0]}", "by neither", f"by {sides[1]}"]
        yield Picture("games", "How games end.", charts.shares_chart(labels, panels, legend))


def _brief_provenance(database: Database) -> list[tuple[str, str]]:
    kept = [item for item in prose.provenance(database) if item[0] in ("Digest", "Solved", "Proof")]
    return [("The database", prose.solve_command(database)), *kept]
