"""The job that a server gives its child process: review the next few moves of a record."""

import time
from functools import lru_cache

import msgspec

from game.records.verifier import ReplayedMatch, replay_record
from review.analysis.marks import MoveReview
from review.analysis.match import MatchReviewer

SEED = 0
BATCH_SECONDS = 0.5


def review_batch(record_json: bytes, start: int) -> list[MoveReview]:
    """Review moves from `start` on, for about `BATCH_SECONDS`, and at least one."""
    reviewer, count = _get_reviewer(record_json)
    deadline, moves = time.monotonic() + BATCH_SECONDS, []
    for ply in range(start, count):
        moves.append(reviewer.review_move(ply, with_good_moves=True))
        if time.monotonic() > deadline:
            break
    return moves


@lru_cache(maxsize=1)
def _get_reviewer(record_json: bytes) -> tuple[MatchReviewer, int]:
    match = replay_record(msgspec.json.decode(record_json))
    assert isinstance(match, ReplayedMatch)
    return MatchReviewer(match, SEED), len(match.history)
