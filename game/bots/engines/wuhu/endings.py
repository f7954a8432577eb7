"""Solving every classic ending of up to eight stones, backwards from its captures."""

import os
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from game.bots.engines.compiling import (
    Struct,
    cache_folder,
    compiled,
    count_bits,
    entry,
    lowest_bit,
)
from game.bots.engines.wuhu.ending_index import (
    ENDINGS,
    MOST_STONES,
    index_of,
    unsolved,
    waiting_set,
)
from game.bots.engines.wuhu.stones import ALL, around, can_step, captures
from game.rules.wuhu.turns import MAX_QUIET_STEPS, MIN_STONES

_LOST, _DRAWN, _WON, _NO_CAPTURE = -1, 0, 1, -2


@cache
def solved() -> Struct:
    """The first call on a machine solves them, and later ones read its file."""
    endings, path = unsolved(), cache_folder(Path(__file__).parent) / "endings.zlib"
    with suppress(OSError, ValueError, zlib.error):
        endings.results[:] = np.frombuffer(zlib.decompress(path.read_bytes()), np.int8)
        return endings
    for stones in range(2 * MIN_STONES, MOST_STONES + 1):
        _solve(endings, stones)
    with suppress(OSError):
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(zlib.compress(endings.results.tobytes(), 3))
        draft.replace(path)
    return endings


@compiled
def _capturing(endings: Struct, own: int, other: int, point: int) -> int:
    """Return the result of the best capture, for a side that has just stepped to `point`."""
    if not captures(own, point):
        return _NO_CAPTURE
    if count_bits(other) == MIN_STONES:
        return _WON
    best, victims = _LOST, other
    while victims:
        best = max(
            best, -np.sign(endings.results[index_of(endings, other ^ victims & -victims, own)])
        )
        victims &= victims - 1
    return best


@compiled
def _judge(endings: Struct, own: int, other: int, steps: int) -> int:
    """Return the result if it is decided within `steps`, given all that are decided sooner."""
    is_lost, stones = True, own
    while stones:
        source = stones & -stones
        stones, points = stones - source, around(source) & ~(own | other)
        while points:
            after = own - source + (points & -points)
            result = _capturing(endings, after, other, lowest_bit(points))
            points &= points - 1
            if result == _WON:
                return 1
            if result == _NO_CAPTURE and steps > 1:
                if not 0 < endings.results[index_of(endings, other, after)] < steps:
                    return 0
            elif result != _LOST:
                is_lost = False
    return -steps if is_lost else 0


@compiled
def _settle(endings: Struct, own: int, other: int, result: int, queue: Struct, end: int) -> int:
    """A side that cannot step is skipped, so its result follows from its opponent's."""
    endings.results[index_of(endings, own, other)], queue[end] = result, own << 32 | other
    if can_step(other, own):
        return end + 1
    endings.results[index_of(endings, other, own)], queue[end + 1] = -result, other << 32 | own
    return end + 2


@compiled
def _next_set(stones: int) -> int:
    """Return the next number with as many bits."""
    carried = stones + (stones & -stones)
    return carried | (stones ^ carried) >> lowest_bit(stones) + 2


@compiled
def _settle_captures(endings: Struct, size: int, other_size: int, queue: Struct, end: int) -> int:
    other = (1 << other_size) - 1
    while other <= ALL:
        own = (1 << size) - 1 if waiting_set(endings, other).least == other else ALL + 1
        while own <= ALL:
            if not own & other and can_step(own, other):
                result = _judge(endings, own, other, 1)
                if result and not endings.results[index_of(endings, own, other)]:
                    end = _settle(endings, own, other, result, queue, end)
            own = _next_set(own)
        other = _next_set(other)
    return end


@entry(ENDINGS, int)
def _solve(endings: Struct, total: int) -> int:
    """Endings with fewer stones must be solved already."""
    queue, start, end = np.empty(len(endings.results), np.int64), 0, 0
    for size in range(MIN_STONES, total - MIN_STONES + 1):
        end = _settle_captures(endings, size, total - size, queue, end)
    while start < end:
        waiting, moved = queue[start] >> 32, queue[start] & ALL
        result, stones = int(endings.results[index_of(endings, waiting, moved)]), moved
        start, steps = start + 1, abs(result) + 1
        while stones and steps <= MAX_QUIET_STEPS:
            point = stones & -stones
            stones -= point
            sources = (
                0 if captures(moved, lowest_bit(point)) else around(point) & ~(moved | waiting)
            )
            while sources:
                before = moved - point + (sources & -sources)
                sources &= sources - 1
                if not endings.results[index_of(endings, before, waiting)]:
                    earlier = steps if result < 0 else _judge(endings, before, waiting, steps)
                    if earlier:
                        end = _settle(endings, before, waiting, earlier, queue, end)
    return end
