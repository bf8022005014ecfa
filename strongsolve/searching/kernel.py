"""Alpha-beta with a null window: is a position's score at least a target?

A score is the margin still to come. In other games a win `n` plies from the root scores
`WON - n`, a loss the negative of that, and a tie, a draw or a lost puzzle 0. So a target near
`WON` limits the depth by itself.

Each bound carries whether it is sure: whether it rests on no estimate. Repetition is never given
a score, so a sure bound holds however the position was reached, in games with loops too.

The stack is in arrays, so the search can stop after any node and go on later.
"""

from typing import NamedTuple

from strongsolve.db.records import ABSENT, LOSE, WIN, margin_of
from strongsolve.kit.game import Move, Position
from strongsolve.kit.ranking import find_range
from strongsolve.searching.transpositions import (
    INFINITY,
    LOWER,
    MOVE_BITS,
    NOTE,
    UPPER,
    WORDS,
    find,
    home,
    make_room,
    move_of,
    weight_of,
)
from strongsolve.solver.compiler import rules
from strongsolve.solver.compiler.machine import Array, as_int, from_row, prefetch
from strongsolve.solver.compiler.stops import Broken
from strongsolve.solver.passes.judge import primitive_record
from strongsolve.solver.table.access import bucket_of
from strongsolve.solver.table.positions import checked_points

WON = 1 << 59
MOST_ESTIMATE = 1 << 40
MOST_PLIES = 1 << 14
UNLIMITED = 1 << 30  # a depth at which nothing is ever estimated
HISTORY = 1 << 14

RUNNING, DONE, TOO_DEEP = range(3)
# A frame. Its children are the rows from NEXT to LAST, and BEGAN is 0 unless they were searched.
ROW, KEY, TARGET, DEPTH, BEST, SURE, MOVE, NEXT, LAST, BEGAN, FRAME_WORDS = range(11)
# A row of `options`: the move that leads to the same row of `positions`.
RANK, GAIN, AGAIN, NUMBER, HABIT, PLACE, OPTION_WORDS = range(7)
TOP, NODES, PROOFS, GUESSES, COUNTERS = range(5)  # TOP is the frame in hand


class Work(NamedTuple):
    frames: Array
    positions: Array
    options: Array
    counters: Array  # the ply in hand, the nodes visited, and the entries made in each table
    proofs: Array  # sure bounds, weighted by the nodes that they took
    guesses: Array  # other bounds, weighted by their depth
    history: Array  # how often moves that are written alike have reached the target
    ending_keys: Array  # a database's canonical hashes, in order,
    ending_records: Array  # and their records
    most_hash: int
    evaluates: bool


def advance(work: Work, nodes: int) -> int:
    """Visit up to `nodes` more nodes. Once `DONE`, the first frame has the answer."""
    frames, ply = work.frames, as_int(work.counters[TOP])
    for _ in range(nodes):
        work.counters[NODES] += 1
        if not open_node(work, ply):
            return TOO_DEEP
        while frames[ply, BEST] >= frames[ply, TARGET] or frames[ply, NEXT] == frames[ply, LAST]:
            if frames[ply, BEGAN]:
                remember(work, ply)
            if ply == 0:
                return DONE
            ply -= 1
            take_answer(work, ply)
        descend(work, ply)
        ply += 1
        work.counters[TOP] = ply
    return RUNNING


def open_node(work: Work, ply: int) -> bool:
    """Settle a node at once, or rank its children. False if the stack cannot hold the search."""
    frames = work.frames
    position = from_row(rules.SHAPE, work.positions, as_int(frames[ply, ROW]))
    key, target = as_int(rules.hash(position)), as_int(frames[ply, TARGET])
    if key < 0 or key > work.most_hash:
        raise Broken
    prefetch(work.proofs, WORDS * home(work.proofs, key))
    prefetch(work.guesses, WORDS * home(work.guesses, key))
    frames[ply, KEY] = key
    frames[ply, BEST] = -INFINITY
    frames[ply, SURE] = 1
    frames[ply, BEGAN] = 0
    if ply + 1 == MOST_PLIES or _goes_round(work, ply) or not list_options(work, ply, position):
        return False
    if frames[ply, BEST] >= target or frames[ply, NEXT] == frames[ply, LAST]:
        return True
    # The children that are left end no sooner than a ply later. The root must name a move.
    soonest = WON - ply - 2
    if not rules.SCORING and (target > soonest or (ply > 0 and target <= -soonest)):
        _close(work, ply, max(as_int(frames[ply, BEST]), soonest if target > 0 else -soonest), 1)
        return True
    hint = recall(work, ply)
    if frames[ply, NEXT] < frames[ply, LAST]:
        rank_options(work, ply, hint)
    return True


def _goes_round(work: Work, ply: int) -> bool:
    """Whether a search that nothing limits is in a loop, by Brent's method."""
    frames = work.frames
    if ply < 4 or frames[ply, DEPTH] <= MOST_PLIES or _is_ending(as_int(frames[ply, TARGET])):
        return False
    return bool(frames[ply, KEY] == frames[1 << (ply - 1).bit_length() - 1, KEY])


def list_options(work: Work, ply: int, position: Position) -> bool:
    """Score the moves that end the game, and stack the others. False if they do not fit."""
    frames, options = work.frames, work.options
    row = as_int(frames[ply - 1, LAST]) if ply else 1
    frames[ply, NEXT] = row
    number = 0
    for move in rules.moves(position):
        child = rules.do_move(position, move)
        again, gain = rules.moves_again(position, move), 0
        if rules.SCORING:
            lead = as_int(rules.lead(child))
            gain = (lead if again else -lead) - as_int(rules.lead(position))
            gain = checked_points(gain + as_int(rules.points(position, move)))
        record = known_record(work, child)
        if record != ABSENT:
            score = _score_of(record, ply + 1)
            if _offer(work, ply, number, gain + (score if again else -score)):
                return True
        elif row == len(options):
            return False
        else:
            # The two branches are unified, which makes every item of the child an int64.
            _put(work.positions, row, child if row else position)
            options[row, GAIN] = gain
            options[row, AGAIN] = 1 if again else 0
            options[row, NUMBER] = number
            options[row, HABIT] = _habit(move, ply)
            options[row, PLACE] = row
            row += 1
        number += 1
    if number == 0:
        if not rules.PUZZLE:
            raise Broken
        _offer(work, ply, 0, _score_of(LOSE, ply + 1))
    frames[ply, LAST] = row
    return True


def known_record(work: Work, position: Position) -> int:
    """The record of a position that is primitive or in the database; `ABSENT` for any other."""
    record, keys = primitive_record(position), work.ending_keys
    if record != ABSENT or len(keys) == 0:
        return record
    key = as_int(rules.hash(position))
    for image in rules.symmetries(position):
        key = min(key, as_int(rules.hash(image)))
    place = find_range(keys, key) if key >= keys[0] else 0
    return as_int(work.ending_records[place]) if keys[place] == key else ABSENT


def recall(work: Work, ply: int) -> int:
    """Close a node if a table has its answer. Returns the number of a move to try first, or -1."""
    frames, hint = work.frames, -1
    key, target = as_int(frames[ply, KEY]), as_int(frames[ply, TARGET])
    for sure in range(1, -1, -1):
        table = work.proofs if sure else work.guesses
        entry = find(table, key)
        if entry < 0:
            continue
        if ply > 0 and (sure or weight_of(table, entry) >= frames[ply, DEPTH]):
            lower = _moved(as_int(table[entry, LOWER]), -ply)
            upper = _moved(as_int(table[entry, UPPER]), -ply)
            if lower >= target or upper < target:
                _close(work, ply, lower if lower >= target else upper, sure)
                return -1
        if hint < 0:
            hint = move_of(table, entry) - 1
    return hint


def rank_options(work: Work, ply: int, hint: int) -> None:
    """Give each child its turn to be searched. At the horizon, take estimates instead."""
    frames, options = work.frames, work.options
    for row in range(as_int(frames[ply, NEXT]), as_int(frames[ply, LAST])):
        score = 0
        if work.evaluates:
            child = from_row(rules.SHAPE, work.positions, row)
            score = _clipped(as_int(rules.evaluate(child)) - as_int(rules.lead(child)))
        score = as_int(options[row, GAIN]) + (score if options[row, AGAIN] else -score)
        if frames[ply, DEPTH] == 1:
            if _offer(work, ply, as_int(options[row, NUMBER]), score):
                break
        elif options[row, NUMBER] == hint:
            options[row, RANK] = INFINITY
        else:
            score = 2 * _clipped(score) + as_int(options[row, AGAIN])
            options[row, RANK] = (score << 16) + as_int(work.history[options[row, HABIT]])
    if frames[ply, DEPTH] == 1:
        _close(work, ply, as_int(frames[ply, BEST]), 0)
    else:
        frames[ply, BEGAN] = work.counters[NODES]


def descend(work: Work, ply: int) -> None:
    """Make the best child that is left the next frame. `PLACE` keeps the order of the rows."""
    frames, options = work.frames, work.options
    first = as_int(frames[ply, NEXT])
    chosen = first
    for other in range(first + 1, as_int(frames[ply, LAST])):
        if options[options[other, PLACE], RANK] > options[options[chosen, PLACE], RANK]:
            chosen = other
    row = as_int(options[chosen, PLACE])
    options[chosen, PLACE] = options[first, PLACE]
    frames[ply, NEXT] = first + 1
    needed = as_int(frames[ply, TARGET]) - as_int(options[row, GAIN])
    frames[ply + 1, ROW] = row
    frames[ply + 1, TARGET] = needed if options[row, AGAIN] else 1 - needed
    frames[ply + 1, DEPTH] = frames[ply, DEPTH] - 1


def take_answer(work: Work, ply: int) -> None:
    """Fold the finished child's bound into its parent's."""
    frames, options = work.frames, work.options
    row, score = as_int(frames[ply + 1, ROW]), as_int(frames[ply + 1, BEST])
    score = as_int(options[row, GAIN]) + (score if options[row, AGAIN] else -score)
    if rules.SCORING:
        checked_points(score)
    habit = as_int(options[row, HABIT])
    if _offer(work, ply, as_int(options[row, NUMBER]), score):
        frames[ply, SURE] = frames[ply + 1, SURE]
        work.history[habit] += 0xFFFF - work.history[habit] >> 6
    else:
        frames[ply, SURE] &= frames[ply + 1, SURE]
        work.history[habit] -= work.history[habit] >> 6


def remember(work: Work, ply: int) -> None:
    """Enter a finished node's bound in the table of its kind."""
    frames = work.frames
    key, sure = as_int(frames[ply, KEY]), frames[ply, SURE] == 1
    table = work.proofs if sure else work.guesses
    weight = as_int(work.counters[NODES] - frames[ply, BEGAN] if sure else frames[ply, DEPTH])
    weight = min(weight, UNLIMITED)
    entry = find(table, key)
    fresh = entry < 0
    if fresh:
        entry = make_room(table, key, weight)
        work.counters[PROOFS if sure else GUESSES] += 1
    if fresh or (not sure and weight != weight_of(table, entry)):
        table[entry, LOWER] = -INFINITY
        table[entry, UPPER] = INFINITY
    if sure:
        weight = max(weight, weight_of(table, entry))
    bound, move = _moved(as_int(frames[ply, BEST]), ply), move_of(table, entry)
    if frames[ply, BEST] >= frames[ply, TARGET]:
        table[entry, LOWER] = max(bound, as_int(table[entry, LOWER]))
        move = as_int(frames[ply, MOVE]) + 1 & (1 << MOVE_BITS) - 1
    else:
        table[entry, UPPER] = min(bound, as_int(table[entry, UPPER]))
    table[entry, NOTE] = weight << MOVE_BITS | move


def _offer(work: Work, ply: int, number: int, score: int) -> bool:
    """Note a move's score. Returns whether it reaches the target."""
    if score > work.frames[ply, BEST]:
        work.frames[ply, BEST] = score
        work.frames[ply, MOVE] = number
    return bool(score >= work.frames[ply, TARGET])


def _close(work: Work, ply: int, bound: int, sure: int) -> None:
    work.frames[ply, BEST] = bound
    work.frames[ply, SURE] = sure
    work.frames[ply, NEXT] = work.frames[ply, LAST]


def _score_of(record: int, ply: int) -> int:
    if rules.SCORING:
        return margin_of(record)
    won = WON - ply - (record >> 2)
    return won if record & 3 == WIN else -won if record & 3 == LOSE and not rules.PUZZLE else 0


def _is_ending(score: int) -> bool:
    """Whether a score or a target stands for a win or a loss at some distance."""
    return not rules.SCORING and abs(score) > WON >> 1


def _moved(score: int, plies: int) -> int:
    """A score as seen from some plies nearer the end. Tables hold it as its own node sees it."""
    return score + (plies if score > 0 else -plies) if _is_ending(score) else score


def _clipped(score: int) -> int:
    return max(-MOST_ESTIMATE, min(score, MOST_ESTIMATE))


def _habit(move: Move, ply: int) -> int:
    return bucket_of(rules.move_code(move) & INFINITY - 1, HISTORY) ^ ply & 1


def _put(rows: Array, row: int, position: Position) -> None:
    if isinstance(position, tuple):
        for index in range(len(position)):
            rows[row, index] = position[index]
    else:
        rows[row, 0] = position
