"""Estimates, from random slots and in plain Python, how many members each tier will have."""

import random
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from statistics import fmean
from typing import NamedTuple

from strongsolve import system
from strongsolve.kit.game import Game, Position, folding_of, slot_mask
from strongsolve.loading.files import blaming_the_game
from strongsolve.solver.run.job import Job
from strongsolve.solver.table.compact import PAGE_SLOTS
from strongsolve.solver.table.tiers import Tiers

_SLOTS, _PAGES, _PROBES_IN_A_PAGE = 4096, 192, 12
_MOST_SECONDS, _MOST_MOVES = 2.0, 256
_PRIOR = 32  # a tier with few samples counts as having this many more that are like all the rest
_GAMES_FOR_BRANCHING, _HASHES_FOR_AN_UNHASH = 10, 2
_WAYS_TO_AN_END = 1.5  # the moves that are taken to lead to each position where play is ending


class Estimate(NamedTuple):
    members: list[float]  # in each tier
    page_share: float  # of the pages of slots, those that hold any


def estimate(job: Job, tiers: Tiers) -> Estimate:
    """No sample shows whether play reaches a slot, so for a game with a start this is a guess.

    It counts the slots from which play can go on for two plies, and the endings that they lead to.
    """
    game, chance, deadline = job.game, random.Random(0), time.monotonic() + _MOST_SECONDS
    tried, found, ending, entered = (Counter[int]() for _ in range(4))
    count = min(_SLOTS, tiers.slots // 64 + 1)
    for n in chance.sample(range(count), count):
        if time.monotonic() > deadline and tried:
            break
        slot = chance.randrange(n * tiers.slots // count, (n + 1) * tiers.slots // count)
        tried[tier := tiers.tier_of(slot)] += 1
        # A slot that no position has may break the game's functions in any way.
        with suppress(Exception):
            if (position := _member(game, slot)) is None:
                continue
            if not job.marked or _goes_on(game, position):
                found[tier] += 1
                for child in _children(game, position) if job.marked else ():
                    if not _goes_on(game, child):
                        entered[tiers.tier_of(game.hash(child) & slot_mask(game))] += 1
            else:
                ending[tier] += 1
    for tier in ending:
        found[tier] += min(ending[tier], round(entered[tier] / _WAYS_TO_AN_END))
    usual = max(found.total(), 1) / tried.total()
    members = [
        tiers.size([tier]) * (found[tier] + usual * _PRIOR) / (tried[tier] + _PRIOR)
        for tier in range(len(tiers.tiers))
    ]
    few_pages = tiers.slots < _PAGES * PAGE_SLOTS
    all_count = few_pages or not system.READING_IS_FREE
    return Estimate(members, 1 if all_count else _page_share(game, tiers.slots, chance))


def images_pay(job: Job, workers: int) -> bool:
    """Whether a table on a cluster should hold images, which each worker must work out again.

    Without them, the images of every child are worked out instead, but only by one worker.
    """
    game, tiers = job.game, Tiers.of(job.game)
    loops = any(map(tiers.has_inner_moves, tiers.order))
    if not game.symmetries or folding_of(game) or loops or job.start is None:
        return True
    chance, moves, images = random.Random(0), list[int](), 0
    with blaming_the_game():
        for _ in range(_GAMES_FOR_BRANCHING):
            position, played = job.start, list[int]()
            while len(played) < len(tiers.order) and (children := [*_children(game, position)]):
                played.append(len(children))
                position = chance.choice(children)
            moves += played[len(played) // 2 :]  # where most positions are
            images = max(images, len([*game.symmetries(position)]))
    return max(workers, 2) * (images + _HASHES_FOR_AN_UNHASH) < images * fmean(moves or [0])


def _page_share(game: Game, slots: int, chance: random.Random) -> float:
    hits, deadline = Counter[int](), time.monotonic() + _MOST_SECONDS
    for n in chance.sample(range(_PAGES), _PAGES):
        first, count = n * slots // _PAGES, 0
        for _ in range(_PROBES_IN_A_PAGE):
            with suppress(Exception):
                slot = chance.randrange(first, min(first + PAGE_SLOTS, slots))
                count += _member(game, slot) is not None
        hits[count] += 1
        if time.monotonic() > deadline:
            break
    # Chao's estimate of the pages in which the probes missed every member.
    missed = hits[1] * (hits[1] - 1) / (2 * hits[2] + 2)
    return min((hits.total() - hits[0] + missed + 1) / hits.total(), 1)


def _member(game: Game, slot: int) -> Position | None:
    position = game.unhash(slot)
    if game.legal and not game.legal(position):
        return None
    if folding_of(game):
        return position if game.hash(position) == slot else None
    images = game.symmetries(position) if game.symmetries else ()
    return position if all(game.hash(image) >= slot for image in images) else None


def _children(game: Game, position: Position) -> Iterator[Position]:
    moves = () if game.primitive(position) else islice(game.moves(position), _MOST_MOVES)
    return (game.do_move(position, move) for move in moves)


def _goes_on(game: Game, position: Position) -> bool:
    return not all(map(game.primitive, _children(game, position)))
