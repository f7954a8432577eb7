from collections.abc import Sequence
from functools import partial
from uuid import UUID

from django.db import transaction
from django.db.models import Max, Min

from accounts.models import Incident, LedgerEntry, User, Victory
from accounts.points import ledger
from accounts.ranking import standings
from game import models
from game.storage.results.matches import RECOUNT_SECONDS, Unranked
from game.storage.voiding import rating_recount, recounts, reward_recount


def _reverse_points(matches: list[UUID], note: str, admin: User) -> list[int]:
    """Return the users whose points or penalties this touches, with their balances locked."""
    incidents = Incident.objects.filter(match__in=matches)
    payees = LedgerEntry.objects.filter(match__in=matches).values_list("user", flat=True)
    balances = ledger.lock_balances(
        filter(None, [*payees, *incidents.values_list("user", flat=True)])
    )
    ledger.reverse_matches(matches, note, admin, balances)
    incidents.delete()
    results = models.Result.objects.filter(match__in=matches)
    positions = dict(results.values_list("user").annotate(after=Min("pk") - 1))
    newest = models.Result.objects.aggregate(newest=Max("pk", default=0))["newest"]
    reward_recount.request({user: positions.get(user, newest) for user in balances})
    return list(balances)


@transaction.atomic
def void_matches(matches: Sequence[models.Match], note: str, admin: User) -> list[models.Match]:
    """Void those that are over and not voided already, and return them.

    What they paid is reversed at once. What followed from them is worked out again in batches.
    For a few players the first are part of this transaction, and are often all that it takes.
    """
    chosen = models.Match.objects.filter(pk__in=[match.pk for match in matches], sealed=False)
    chosen = chosen.exclude(unranked=Unranked.VOIDED).defer("record")
    locked = list(chosen.order_by("pk").select_for_update(no_key=True))
    keys = [match.pk for match in locked]
    users = _reverse_points(keys, note, admin)
    standings.lock_leaderboards()
    results = models.Result.objects.filter(match__in=keys)
    results.update(voided=True)
    models.Match.objects.filter(pk__in=keys).update(unranked=Unranked.VOIDED)
    Victory.objects.filter(match__in=keys).delete()
    games = dict(results.exclude(rating=None).values_list("game").annotate(after=Min("pk") - 1))
    rating_recount.request(games)
    if len(users) <= recounts.USERS_AT_ONCE:
        for user in users:
            reward_recount.run_batch(user)
        for game in games:
            rating_recount.run_batch(game)
    transaction.on_commit(partial(recounts.finish_recounts, RECOUNT_SECONDS), robust=True)
    for match in locked:
        match.unranked = Unranked.VOIDED
    return locked
