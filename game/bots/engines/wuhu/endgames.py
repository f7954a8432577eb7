"""Solves every classic endgame of up to eight stones, backwards from its captures."""

import os
import zlib
from contextlib import suppress
from functools import cache

import numpy as np

from game.bots.engines.jit import Struct, count_bits, get_cache_folder, jit, jit_cached, lowest_bit
from game.bots.engines.wuhu.bitboards import ALL, can_step, count_captures, get_adjacent
from game.bots.engines.wuhu.endgame_index import (
    ENDGAMES,
    MAX_STONES,
    get_index,
    get_set_info,
    make_empty_table,
)
from game.rules.wuhu.turns import MAX_QUIET_STEPS, MIN_STONES

_LOST, _WON, _NO_CAPTURE = -1, 1, -2


@cache
def get_solved_endgames() -> Struct:
    """Return the table of results: from the cache folder, or else by solving and saving it."""
    endgames, path = make_empty_table(), get_cache_folder("wuhu") / "endgames.zlib"
    with suppress(OSError, ValueError, zlib.error):
        endgames.results[:] = np.frombuffer(zlib.decompress(path.read_bytes()), np.int8)
        return endgames
    for stones in range(2 * MIN_STONES, MAX_STONES + 1):
        _solve(endgames, stones)
    with suppress(OSError):
        partial = path.with_suffix(f".{os.getpid()}")
        partial.write_bytes(zlib.compress(endgames.results.tobytes(), 3))
        partial.replace(path)
    return endgames


@jit
def _get_capture_result(endgames: Struct, own: int, other: int, point: int) -> int:
    """Return the result of the best capture, for a side that has just stepped to `point`."""
    if not count_captures(own, point):
        return _NO_CAPTURE
    if count_bits(other) == MIN_STONES:
        return _WON
    best, victims = _LOST, other
    while victims:
        index = get_index(endgames, other ^ victims & -victims, own)
        best = max(best, -np.sign(endgames.results[index]))
        victims &= victims - 1
    return best


@jit
def _find_result(endgames: Struct, own: int, other: int, steps: int) -> int:
    """Return the result if it is decided within `steps`, given all that are decided sooner."""
    is_lost, stones = True, own
    while stones:
        source = stones & -stones
        stones, points = stones - source, get_adjacent(source) & ~(own | other)
        while points:
            after = own - source + (points & -points)
            result = _get_capture_result(endgames, after, other, lowest_bit(points))
            points &= points - 1
            if result == _WON:
                return 1
            if result == _NO_CAPTURE and steps > 1:
                if not 0 < endgames.results[get_index(endgames, other, after)] < steps:
                    return 0
            elif result != _LOST:
                is_lost = False
    return -steps if is_lost else 0


@jit
def _store_result(
    endgames: Struct, own: int, other: int, result: int, queue: Struct, end: int
) -> int:
    """Store and queue a result. If the opponent is blocked, its position has the opposite one."""
    endgames.results[get_index(endgames, own, other)], queue[end] = result, own << 32 | other
    if can_step(other, own):
        return end + 1
    endgames.results[get_index(endgames, other, own)], queue[end + 1] = -result, other << 32 | own
    return end + 2


@jit
def _get_next_set(stones: int) -> int:
    """Return the next number with as many bits."""
    carried = stones + (stones & -stones)
    return carried | (stones ^ carried) >> lowest_bit(stones) + 2


@jit
def _store_captures(endgames: Struct, size: int, other_size: int, queue: Struct, end: int) -> int:
    other = (1 << other_size) - 1
    while other <= ALL:
        own = (1 << size) - 1 if get_set_info(endgames, other).least == other else ALL + 1
        while own <= ALL:
            if not own & other and can_step(own, other):
                result = _find_result(endgames, own, other, 1)
                if result and not endgames.results[get_index(endgames, own, other)]:
                    end = _store_result(endgames, own, other, result, queue, end)
            own = _get_next_set(own)
        other = _get_next_set(other)
    return end


@jit_cached(ENDGAMES, int)
def _solve(endgames: Struct, total: int) -> int:
    """Solve the endgames of `total` stones. Those with fewer must be solved already."""
    queue, start, end = np.empty(len(endgames.results), np.int64), 0, 0
    for size in range(MIN_STONES, total - MIN_STONES + 1):
        end = _store_captures(endgames, size, total - size, queue, end)
    while start < end:
        waiting, moved = queue[start] >> 32, queue[start] & ALL
        result, stones = int(endgames.results[get_index(endgames, waiting, moved)]), moved
        start, steps = start + 1, abs(result) + 1
        while stones and steps <= MAX_QUIET_STEPS:
            point = stones & -stones
            stones -= point
            if count_captures(moved, lowest_bit(point)):
                continue
            sources = get_adjacent(point) & ~(moved | waiting)
            while sources:
                before = moved - point + (sources & -sources)
                sources &= sources - 1
                if not endgames.results[get_index(endgames, before, waiting)]:
                    found = steps if result < 0 else _find_result(endgames, before, waiting, steps)
                    if found:
                        end = _store_result(endgames, before, waiting, found, queue, end)
    return end
