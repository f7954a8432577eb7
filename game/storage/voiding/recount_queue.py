"""Runs the recounts that voids have queued. Several workers may do so at once."""

import time

from game.models import RatingRecount, RewardRecount
from game.storage.voiding import rating_recount, reward_recount

USERS_PER_BATCH = 8
_PAUSE_SECONDS = 0.1


def run_recount_batches() -> bool:
    """Run one batch for each of a few users and for each game, each in its own transaction.

    Return False if there was nothing to do.
    """
    users = list(RewardRecount.objects.values_list("user", flat=True)[:USERS_PER_BATCH])
    games = list(RatingRecount.objects.values_list("game", flat=True))
    for user in users:
        reward_recount.run_batch(user)
    for game in games:
        rating_recount.run_batch(game)
    return bool(users or games)


def finish_recounts(seconds: float) -> None:
    """Run batches until none is left or the time is up. A sweeper runs the rest."""
    deadline = time.monotonic() + seconds
    while run_recount_batches() and time.monotonic() < deadline:
        time.sleep(_PAUSE_SECONDS)


def count_pending_recounts() -> int:
    return RewardRecount.objects.count() + RatingRecount.objects.count()
