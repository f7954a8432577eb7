"""Working out a player's streak, rewards and penalties again after a void, a batch at a time."""

from collections.abc import Mapping
from datetime import datetime

import msgspec
from django.db import transaction
from django.db.models import F, QuerySet

from accounts.models import Balance, LedgerEntry, SiteRules
from accounts.points import ledger, penalties, rewards
from accounts.points.rewards import WinRewards
from accounts.site_time import site_date
from game.models.matches import IS_WIN, Result
from game.models.recounts import RewardRecount

BATCH_RESULTS = 300


def request(positions: Mapping[int, int]) -> None:
    """Ask for each user's results to be gone through, after an id. Needs their balances' locks."""
    waiting = dict(RewardRecount.objects.filter(user__in=positions).values_list("user", "after"))
    RewardRecount.objects.bulk_create(
        (
            RewardRecount(user_id=user, after=min(after, waiting.get(user, after)))
            for user, after in positions.items()
        ),
        update_conflicts=True,
        unique_fields=["user"],
        update_fields=["after"],
    )


@transaction.atomic(savepoint=False)
def run_batch(user: int) -> None:
    locked = ledger.lock_balances([user])
    job = RewardRecount.objects.filter(user=user).first()
    if job is None:
        return
    rules, balance = SiteRules.current(), locked[user]
    played = Result.objects.filter(user=user, voided=False).select_related("match")
    played = played.defer("match__record", "match__receipt")
    running = _balance_after(user, played.filter(pk__lte=job.after), rules)
    results = list(played.filter(pk__gt=job.after).order_by("pk")[:BATCH_RESULTS])
    due = [
        entry
        for row in results
        for entry in rewards.apply_result(running, row.match_id, row.is_win, _offered(row, rules))
    ]
    entries = ledger.build_corrections(
        user, [row.match_id for row in results], rewards.WIN_REASONS, due
    )
    ledger.post_entries(
        [*_caused_by_voids(user, entries), *penalties.recount_incidents(balance)], locked
    )
    if len(results) < BATCH_RESULTS:
        balance.streak, balance.won_on = running.streak, running.won_on
        ledger.post_entries(rewards.recount_top_ups(user), locked)
        job.delete()
    else:
        job.after = results[-1].pk
        job.save()


def _caused_by_voids(user: int, corrections: list[LedgerEntry]) -> list[LedgerEntry]:
    """Leave out those that arise only because today's rules stand in for a match's own."""
    own = Result.objects.filter(user=user).annotate(at=F("match__ended_at"))
    unknown = own.filter(
        match__in=[entry.match for entry in corrections], match__rewards__isnull=True
    )
    rows = {match: (key, at) for match, key, at in unknown.values_list("match", "pk", "at")}
    voided = list(own.filter(voided=True).values_list("pk", "score", "at")) if rows else []

    def follows_a_void(reason: str, key: int, at: datetime) -> bool:
        if reason == ledger.Reason.FIRST_WIN:
            wins = (when for earlier, score, when in voided if earlier < key and score > 0)
            return site_date(at) in map(site_date, wins)
        last = max((earlier for earlier, *_ in voided if earlier < key), default=0)
        return bool(last) and not own.filter(pk__gt=last, pk__lt=key).exclude(IS_WIN).exists()

    return [
        e for e in corrections if e.match not in rows or follows_a_void(e.reason, *rows[e.match])
    ]


def _balance_after(user: int, results: QuerySet[Result], rules: SiteRules) -> Balance:
    """Return an unsaved balance, with the streak and the last win that these results give."""
    last_win = results.filter(IS_WIN).order_by("pk").last()
    last_other = results.exclude(IS_WIN).order_by("pk").last()
    streak = results.filter(pk__gt=last_other.pk if last_other else 0).count()
    won_on = _offered(last_win, rules).day if last_win else None
    return Balance(user_id=user, streak=streak, won_on=won_on)


def _offered(result: Result, rules: SiteRules) -> WinRewards:
    """Return what a win earned at the time. Today's rules stand in where that was not stored."""
    if result.match.rewards is None:
        return rewards.get_win_rewards(rules, site_date(result.match.ended_at))
    return msgspec.convert(result.match.rewards, WinRewards)
