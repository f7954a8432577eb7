"""Voids finished matches at an admin's request."""

from collections.abc import Sequence
from functools import partial
from uuid import UUID

from django.db import transaction
from django.db.models import Max, Min

from accounts.models import Incident, LedgerEntry, User, Victory
from accounts.points import ledger
from accounts.ranking import standings
from game import signals
from game.models import Match, PracticeResult, Result
from game.storage.results import practice_ratings
from game.storage.voiding import rating_recount, recount_queue, reward_recount

RECOUNT_WAIT_SECONDS = 5
"""How long the admin's request works on the recounts, before the sweeper takes them over."""


@transaction.atomic
def void_matches(matches: Sequence[Match], note: str, admin: User) -> list[Match]:
    """Void the matches that are finished and not yet voided, and return them.

    Their points are reversed at once, and later ratings and rewards are recounted in batches. With
    few players, the first batches run in this transaction, and are often all that is needed.
    """
    chosen = Match.objects.filter(pk__in=[match.pk for match in matches], sealed=False)
    chosen = chosen.exclude(unranked=Match.Unranked.VOIDED).defer("record")
    locked = list(chosen.order_by("pk").select_for_update(no_key=True))
    match_ids = [match.pk for match in locked]
    users = _reverse_points(match_ids, note, admin)
    practice_ratings.void_results(match_ids)
    standings.lock_leaderboards()
    results = Result.objects.filter(match__in=match_ids)
    results.update(voided=True)
    Match.objects.filter(pk__in=match_ids).update(unranked=Match.Unranked.VOIDED)
    Victory.objects.filter(match__in=match_ids).delete()
    games = dict(results.exclude(rating=None).values_list("game").annotate(after=Min("pk") - 1))
    rating_recount.queue_recounts(games)
    if len(users) <= recount_queue.USERS_PER_BATCH:
        for user in users:
            reward_recount.run_batch(user)
        for game in games:
            rating_recount.run_batch(game)
    transaction.on_commit(partial(recount_queue.finish_recounts, RECOUNT_WAIT_SECONDS), robust=True)
    if locked:
        table_ids = sorted({match.table_id for match in locked})
        send = partial(signals.matches_voided.send_robust, Match, table_ids=table_ids)
        transaction.on_commit(partial(send, match_ids=list(map(str, match_ids))))
    for match in locked:
        match.unranked = Match.Unranked.VOIDED
    return locked


def _reverse_points(matches: list[UUID], note: str, admin: User) -> list[int]:
    """Reverse the matches' points and penalties. Return the users affected, now locked."""
    incidents = Incident.objects.filter(match__in=matches)
    payees = LedgerEntry.objects.filter(match__in=matches).values_list("user", flat=True)
    offenders = incidents.values_list("user", flat=True)
    learners = PracticeResult.objects.filter(match__in=matches).values_list("user", flat=True)
    balances = ledger.lock_balances(filter(None, [*payees, *offenders, *learners]))
    ledger.reverse_matches(matches, note, admin, balances)
    incidents.delete()
    results = Result.objects.filter(match__in=matches)
    after_ids = dict(results.values_list("user").annotate(after=Min("pk") - 1))
    newest = Result.objects.aggregate(newest=Max("pk", default=0))["newest"]
    reward_recount.queue_recounts({user: after_ids.get(user, newest) for user in balances})
    return list(balances)
