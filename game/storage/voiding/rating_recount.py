"""Rating a game's matches again after a void, in their order, a batch at a time.

Each rated result holds its player's estimate, so a batch starts from the results before it. A
player's present rating changes only when the batch with their last match is done. Matches that end
meanwhile are rated as ever, and again when their turn comes.
"""

import time
from collections.abc import Collection, Mapping
from itertools import groupby
from operator import attrgetter

import msgspec
from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery

from accounts import sql
from accounts.models import User
from accounts.ranking import rated_matches, standings
from accounts.ranking.rated_matches import RatedMatch, RatingReceipt
from accounts.ratings import Estimate
from game.models.matches import Result
from game.models.recounts import RatingRecount
from game.rules import GAMES

BATCH_RESULTS = 200
PAUSE_SECONDS = 0.25
"""Between two batches, whichever workers do them, so that tables get their turn at the lock."""


def request(positions: Mapping[str, int]) -> None:
    """Ask for each game's results to be rated again, after an id. Needs the standings' lock."""
    for game, after in positions.items():
        job, _ = RatingRecount.objects.get_or_create(game=game, defaults={"after": after})
        job.after = min(job.after, after)
        job.save()


@transaction.atomic(savepoint=False)
def run_batch(game: str) -> None:
    standings.lock_leaderboards()
    job = RatingRecount.objects.filter(game=game, resume_at__lte=time.time()).first()
    if job is None:
        return
    rated = Result.objects.filter(game=game, rating__isnull=False).select_related("match")
    rated = rated.defer("match__record", "match__rewards")
    results = list(rated.filter(pk__gt=job.after).order_by("pk")[:BATCH_RESULTS])
    # A rated match's results are stored together, under the lock, so they are neighbours here.
    matches = [list(seats) for _, seats in groupby(results, attrgetter("match_id"))]
    if len(results) < BATCH_RESULTS:
        job.delete()
    else:
        matches.pop()  # The batch may have cut it short.
        job.after, job.resume_at = matches[-1][-1].pk, time.time() + PAUSE_SECONDS
        job.save()
    if matches:
        _rate_again(game, matches, rated)


def _rate_again(game: str, matches: list[list[Result]], rated: QuerySet[Result]) -> None:
    users = {row.user_id or 0 for seats in matches for row in seats}
    earlier = _first_of_each(users, rated.filter(pk__lt=matches[0][0].pk).order_by("-pk"))
    later = _first_of_each(users, rated.filter(pk__gt=matches[-1][-1].pk).order_by("pk"))
    estimates = {user: earlier[user].estimate if user in earlier else Estimate() for user in users}
    periods_to_come = {user: _receipt(row).periods for user, row in later.items()}
    ratings: dict[standings.StandingKey, Estimate] = {}
    voided: list[RatedMatch] = []
    changed: list[Result] = []
    for seats in matches:
        contest = _contest(seats)
        stored = [row.rating_values for row in seats]
        if seats[0].voided:
            voided.append(contest)
            for row in seats:
                row.clear_rating()
        else:
            before = [estimates[user] for user in contest.users]
            after = contest.rate(before)
            estimates.update(zip(contest.users, after, strict=True))
            for row, was, now in zip(seats, before, after, strict=True):
                row.set_rating(was, now)
        changed += [row for row, old in zip(seats, stored, strict=True) if row.rating_values != old]
        ratings |= {
            (user, contest.get_rating_leaderboard_key(period)): estimates[user]
            for user in contest.users
            for period in contest.receipt.periods
            if period not in periods_to_come.get(user, ())
        }
    sql.update_objects(changed, *Result.RATING_FIELDS)
    rated_matches.store_skills(game, {user: estimates[user] for user in users - later.keys()})
    rated_matches.update_leaderboards(ratings, removed=voided)


def _first_of_each(users: Collection[int], results: QuerySet[Result]) -> dict[int, Result]:
    first = Subquery(results.filter(user=OuterRef("pk")).values("pk")[:1])
    keys = User.objects.filter(pk__in=users).values_list(first, flat=True)
    found = results.filter(pk__in=[key for key in keys if key]).order_by()
    return {row.user_id or 0: row for row in found}


def _receipt(result: Result) -> RatingReceipt:
    return msgspec.convert(result.match.receipt, RatingReceipt)


def _contest(seats: list[Result]) -> RatedMatch:
    match = seats[0].match
    return RatedMatch(
        match.pk,
        match.game,
        users=[row.user_id or 0 for row in seats],
        scores=[row.score for row in seats],
        stake=match.stake,
        in_teams=GAMES[match.game].has_teams,
        receipt=_receipt(seats[0]),
        weight=match.weight,
    )
