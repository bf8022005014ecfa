"""Puts together the statistics that need the game: the passes that were asked for, in order."""

from dataclasses import replace
from functools import partial

import numpy as np

from strongsolve.analysis import census, listing, playouts
from strongsolve.analysis.game_count import LOOPS, count_games
from strongsolve.analysis.move_graph import MoveGraph, graph_in_half, graph_of, is_small
from strongsolve.analysis.tallies import Groups, Mistakes, Tally, Visits
from strongsolve.db.matchups import Play
from strongsolve.db.merging import BOARD, COLOURS
from strongsolve.db.questions import Question
from strongsolve.db.stats import Stats
from strongsolve.kit.boards.declared import declared_of
from strongsolve.kit.errors import StrongsolveError
from strongsolve.kit.sides import hidden_in
from strongsolve.solver.compiler import rules
from strongsolve.solver.workspace import Workspace


def of_reachable(
    whole: Workspace, stored: Stats, full: bool, by: Question | None, play: Play | None
) -> tuple[Stats, list[int]]:
    """With the hashes of some of the longest wins."""
    groups, sides, mistakes = _groups(whole, stored, by), None, Mistakes() if play else None
    if play and whole.sides.are_told and not _sides_merged(whole, stored):
        sides = Groups(whole, Question.of("side", whole.game))
    tallies: list[Tally] = [one for one in (groups, sides, mistakes) if one]
    space = whole.for_every_move()
    # A `Setup`'s game is left to the census, which knows how much work it is to compile for.
    lists_first = play and is_small(space) and not declared_of(space.game)
    graph = space.exactly(partial(graph_in_half, space)) if lists_first else None
    result, longest = space.exactly(partial(census.reachable_stats, space, stored, tallies, graph))
    result = space.exactly(partial(_with_games, space, result, full, play, graph))
    if by and groups:
        result = replace(result, by=by.text, groups=groups.rows())
    if mistakes:
        by_side = sides.rows() if sides else []
        result = replace(result, sides=by_side, by_ply_mistakes=mistakes.by_ply())
    return result, longest


def of_all(whole: Workspace, stored: Stats, recount: bool, by: Question | None) -> Stats:
    groups = _groups(whole, stored, by)
    if recount:
        space = whole.for_every_move()
        stored = space.exactly(partial(census.recounted, space, stored))
    if not (by and groups):
        return stored
    whole.exactly(partial(_group_all, whole, stored, groups))
    return replace(stored, by=by.text, groups=groups.rows())


def _with_games(
    space: Workspace, stats: Stats, full: bool, play: Play | None, graph: MoveGraph | None
) -> Stats:
    """Count the games, and play them if asked. A small game's moves are listed once for both."""
    if play and is_small(space):
        graph = graph or graph_of(space, stats)
    taken = census.bytes_of_sums(len(stats.by_record.counts), len(stats.by_ply))
    if stats.values["draw"] or (graph and graph.can_loop):
        games, note = None, LOOPS
    elif graph and (games := graph.count_games(space.budget.room - taken)):
        note = ""
    else:
        games, note = count_games(space, taken + (graph.bytes if graph else 0), full)
    stats = replace(stats, games=games, games_note=note)
    if not play:
        return stats
    if not is_small(space) and note != LOOPS:
        graph = graph_of(space, stats)
    matchups, cause = playouts.matchups(space, graph, note == LOOPS, play)
    return replace(stats, matchups=matchups, play=play, sampled_because=cause)


def _groups(space: Workspace, stored: Stats, by: Question | None) -> Groups | None:
    if by is None:
        return None
    if not stored.unique:
        space.work = space.reader.header.positions
    groups = Groups(space, by)
    if by.facts & {"side", "winner"} and (cause := _sides_merged(space, stored)):
        raise StrongsolveError(f"cannot count {stored.game} by side: {cause}")
    return groups


def _sides_merged(space: Workspace, stored: Stats) -> str | None:
    hidden = hidden_in(space.game)
    if hidden.sides_by_hash:
        return "its hash gives one record to a position and to that with the colours exchanged"
    if hidden.sides_by_symmetry and (stored.unique or stored.up_to == COLOURS):
        return "with the colours merged, a position has no one side to move"
    return None


def _group_all(space: Workspace, stored: Stats, groups: Groups) -> None:
    groups.begin()
    batches, form = listing.canonical(space, "counting"), rules.Form()
    if stored.up_to:
        form = rules.Form(merged=stored.up_to == BOARD, but_colours=True)
    mask = rules.flags(space.game, form)["KEY_MASK"]

    def add(batch: listing.Batch) -> None:
        hashes, held = batch.hashes, batch.held
        if stored.up_to:
            hashes, firsts = np.unique(hashes & mask, return_index=True)
            held = held[firsts]
        groups.add(Visits(hashes, held, np.ones_like(held), np.zeros_like(held)))

    _ = space.program  # compiled before the threads want it
    for _done in space.pool.map(add, listing.with_images(space, batches, stored.unique)):
        pass
