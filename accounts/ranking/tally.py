"""Add rated matches to the leaderboards after their settlement, a batch at a time.

A settlement only queues its match, so it never waits for the leaderboards' lock. It does so under
its players' locks, so the queue has each player's matches in the order in which they were rated.
"""

from collections.abc import Collection, Mapping

import msgspec
from django.db import transaction

from accounts import sql
from accounts.ranking import standings
from accounts.ranking.rated_matches import RatedMatch, RatedOutcome
from accounts.rating_formula import Estimate

MATCHES_PER_BATCH = 100
_DECODER = msgspec.json.Decoder(RatedOutcome)
_SELECT_OLDEST = "SELECT id, outcome FROM accounts_untalliedmatch ORDER BY id LIMIT %s"


def tally_matches() -> None:
    """Add every queued match to the leaderboards. Several workers may run this at once."""
    if sql.fetch_rows(_SELECT_OLDEST, 1):
        while _tally_batch() == MATCHES_PER_BATCH:
            pass


def update_leaderboards(
    ratings: Mapping[standings.StandingKey, Estimate],
    added: Collection[RatedMatch] = (),
    removed: Collection[RatedMatch] = (),
) -> None:
    """Add and remove matches with their points, and set ratings. Needs `lock_leaderboards`."""
    changes = [
        ((user, leaderboard), sign, score > 0, points)
        for batch, sign in ((added, 1), (removed, -1))
        for rated in batch
        for user, score in zip(rated.users, rated.scores, strict=True)
        for leaderboard, points in rated.get_points_by_leaderboard(score).items()
    ]
    with standings.edit_standings({*ratings, *(change[0] for change in changes)}) as rows:
        for key, sign, won, points in changes:
            row = rows[key]
            row.matches += sign
            row.wins += sign * won
            row.value += sign * points
        for key, estimate in ratings.items():
            rows[key].value, rows[key].provisional = estimate.rating, estimate.is_provisional


@transaction.atomic(savepoint=False)
def _tally_batch() -> int:
    """Move the oldest queued matches to the leaderboards, and return how many there were."""
    standings.lock_leaderboards()
    queued = dict(sql.fetch_rows(_SELECT_OLDEST, MATCHES_PER_BATCH))
    if not queued:
        return 0
    outcomes = [_DECODER.decode(text) for text in queued.values()]
    ratings = {
        (user, outcome.rated.get_rating_leaderboard_key(period)): estimate
        for outcome in outcomes
        for user, estimate in zip(outcome.rated.users, outcome.estimates, strict=True)
        for period in outcome.rated.receipt.periods
    }
    update_leaderboards(ratings, added=[outcome.rated for outcome in outcomes])
    # By id and not by range, as a match with a lower id may have been committed meanwhile.
    delete = "DELETE FROM accounts_untalliedmatch WHERE id IN %s"
    sql.run_together(sql.Statement(delete, [set(queued)]))
    return len(queued)
