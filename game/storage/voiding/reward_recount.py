"""Recomputes a player's streak, rewards and penalties after a void, a batch at a time."""

from collections.abc import Mapping
from datetime import datetime

import msgspec
from django.db import transaction
from django.db.models import F, QuerySet

from accounts.models import Balance, LedgerEntry, SiteRules
from accounts.points import ledger, penalties, rewards
from accounts.points.rewards import WinRewards
from accounts.site_time import site_date
from game.models import IS_WIN, Result, RewardRecount

RESULTS_PER_BATCH = 300


def queue_recounts(after_ids: Mapping[int, int]) -> None:
    """Queue a recount of each user's results after an id. The caller locks their balances."""
    queued = dict(RewardRecount.objects.filter(user__in=after_ids).values_list("user", "after"))
    earliest = {user: min(after, queued.get(user, after)) for user, after in after_ids.items()}
    rows = [RewardRecount(user_id=user, after=after) for user, after in earliest.items()]
    RewardRecount.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["user"], update_fields=["after"]
    )


@transaction.atomic(savepoint=False)
def run_batch(user: int) -> None:
    locked = ledger.lock_balances([user])
    recount = RewardRecount.objects.filter(user=user).first()
    if recount is None:
        return
    rules, balance = SiteRules.current(), locked[user]
    played = Result.objects.filter(user=user, voided=False).select_related("match")
    played = played.defer("match__record", "match__receipt")
    replayed = _rebuild_streak(user, played.filter(pk__lte=recount.after), rules)
    results = list(played.filter(pk__gt=recount.after).order_by("pk")[:RESULTS_PER_BATCH])
    due = []
    for row in results:
        due += rewards.apply_result(replayed, row.match_id, row.is_win, _get_rewards(row, rules))
    match_ids = [row.match_id for row in results]
    corrections = ledger.build_corrections(user, match_ids, rewards.WIN_REASONS, due)
    corrections = _keep_caused_by_voids(user, corrections)
    ledger.post_entries([*corrections, *penalties.recount_incidents(balance)], locked)
    if len(results) < RESULTS_PER_BATCH:
        balance.streak, balance.won_on = replayed.streak, replayed.won_on
        ledger.post_entries(rewards.recount_top_ups(user), locked)
        recount.delete()
    else:
        recount.after = results[-1].pk
        recount.save()


def _keep_caused_by_voids(user: int, corrections: list[LedgerEntry]) -> list[LedgerEntry]:
    """Return the corrections without those that a change of the site's rules explains.

    Old matches did not store their rewards, so today's rules stand in. Such a match is corrected
    only if a void changed which win was the day's first, or the length of its streak.
    """
    own = Result.objects.filter(user=user).annotate(at=F("match__ended_at"))
    unknown = own.filter(match__in=[e.match for e in corrections], match__rewards__isnull=True)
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


def _rebuild_streak(user: int, results: QuerySet[Result], rules: SiteRules) -> Balance:
    """Return an unsaved balance, with the streak and the last win that these results give."""
    last_win = results.filter(IS_WIN).order_by("pk").last()
    last_other = results.exclude(IS_WIN).order_by("pk").last()
    streak = results.filter(pk__gt=last_other.pk if last_other else 0).count()
    won_on = _get_rewards(last_win, rules).day if last_win else None
    return Balance(user_id=user, streak=streak, won_on=won_on)


def _get_rewards(result: Result, rules: SiteRules) -> WinRewards:
    """Return what a win earned when the match ended, or by today's rules if that is unknown."""
    if result.match.rewards is None:
        return rewards.get_win_rewards(rules, site_date(result.match.ended_at))
    return msgspec.convert(result.match.rewards, WinRewards)
