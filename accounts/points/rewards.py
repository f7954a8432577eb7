"""Rewards: the daily visit, the top-up, the first win of the day and winning streaks."""

from collections import Counter
from datetime import date
from uuid import UUID

from django.db import transaction
from msgspec import Struct

from accounts.models import Balance, LedgerEntry, SiteRules, User
from accounts.models.points import CORRECTION_PREFIX
from accounts.points import ledger
from accounts.points.ledger import Reason
from accounts.site_time import site_date

WIN_REASONS = (Reason.FIRST_WIN, Reason.STREAK)


class WinRewards(Struct, frozen=True, array_like=True):
    """The rewards in force when a match ended. They are stored with it, for later recounts."""

    day: date
    first_win: int
    streak: int
    streak_length: int


def get_win_rewards(rules: SiteRules, day: date) -> WinRewards:
    return WinRewards(day, rules.first_win_reward, rules.streak_reward, rules.streak_length)


def get_unclaimed_rewards(user: User, points: int) -> list[LedgerEntry]:
    """Return unsaved entries for the daily rewards that the user can still claim today."""
    rules, today = SiteRules.current(), site_date()
    amounts = {Reason.DAILY: rules.daily_reward, Reason.TOP_UP: rules.top_up_reward * (points <= 0)}
    causes = {f"{reason}:{user.pk}:{today}": reason for reason in amounts if amounts[reason]}
    paid = set(LedgerEntry.objects.filter(cause__in=causes).values_list("cause", flat=True))
    return [
        LedgerEntry(user=user, amount=amounts[reason], reason=reason, cause=cause)
        for cause, reason in causes.items()
        if cause not in paid
    ]


@transaction.atomic
def claim_rewards(user: User) -> list[LedgerEntry]:
    locked = ledger.lock_balances([user.pk])
    entries = get_unclaimed_rewards(user, locked[user.pk].points)
    ledger.post_entries(entries, locked)
    return entries


def recount_top_ups(user: int) -> list[LedgerEntry]:
    """Return the entry, if any, that takes back top-ups that only a voided match made due.

    It also restores one that is due again. The caller locks the balance and posts the entry.
    """
    own = LedgerEntry.objects.filter(user=user).order_by("pk")
    paid = list(own.filter(reason=Reason.TOP_UP).values_list("amount", flat=True))
    if not paid:
        return []
    rows = list(own.values_list("reason", "match", "amount", "cause"))
    voided = {match for reason, match, *_ in rows if reason == Reason.REVERSAL}
    corrected: Counter[UUID | None] = Counter()
    for _reason, match, amount, cause in rows:
        if cause.startswith(CORRECTION_PREFIX):
            corrected[match] += amount
    points = due = 0
    for reason, match, amount, cause in rows:
        if match in voided or cause.startswith(CORRECTION_PREFIX):
            continue
        if reason == Reason.TOP_UP:
            amount *= points <= 0
            due += amount
        # A correction counts from when its match was paid.
        points += amount + (corrected[match] if reason == Reason.MATCH else 0)
    cause = f"{CORRECTION_PREFIX}{Reason.TOP_UP}:{user}:{len(paid)}"
    entry = LedgerEntry(user_id=user, amount=due - sum(paid), reason=Reason.TOP_UP, cause=cause)
    return [entry] if entry.amount else []


def apply_result(balance: Balance, match: UUID, won: bool, offer: WinRewards) -> list[LedgerEntry]:
    """Update a locked balance's streak, and return the rewards earned. The caller stores both."""
    balance.streak = balance.streak + 1 if won else 0
    if not won:
        return []
    # `<` and not `!=`, as the date can step back when the site's time zone changes.
    is_first = balance.won_on is None or balance.won_on < offer.day
    amounts = {
        Reason.FIRST_WIN: offer.first_win * is_first,
        Reason.STREAK: offer.streak * (balance.streak % offer.streak_length == 0),
    }
    if is_first:
        balance.won_on = offer.day
    return [
        LedgerEntry(
            user_id=balance.pk,
            amount=amount,
            reason=reason,
            match=match,
            note=f"×{balance.streak}" if reason == Reason.STREAK else "",
            cause=f"{reason}:{match}:{balance.pk}",
        )
        for reason, amount in amounts.items()
        if amount
    ]
