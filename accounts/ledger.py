"""The one way in which points move. Each cause is unique, so nothing is ever paid twice."""

from collections import Counter
from collections.abc import Sequence
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import F

from accounts.models import Balance, LedgerEntry, User

Reason = LedgerEntry.Reason


@transaction.atomic(savepoint=False)
def post(entries: Sequence[LedgerEntry]) -> None:
    changes: Counter[int] = Counter()
    for entry in entries:
        if entry.user_id is not None:
            changes[entry.user_id] += entry.amount
    # In order of id, so that two settlements cannot deadlock.
    for user in sorted(changes):
        Balance.objects.filter(user=user).update(points=F("points") + changes[user])
    LedgerEntry.objects.bulk_create(entries)


@transaction.atomic
def open_account(user: User) -> None:
    """Give the starting points, unless the user had them as a guest."""
    balance, is_new = Balance.objects.get_or_create(user=user)
    if is_new:
        gift = settings.TEAHOUSE_STARTING_POINTS
        post([LedgerEntry(user=user, amount=gift, reason=Reason.SIGNUP, cause=f"signup:{user.pk}")])
        balance.refresh_from_db()
    user.balance = balance


@transaction.atomic
def adjust(users: Sequence[User], amount: int, note: str, admin: User, request_id: UUID) -> None:
    """Sending the same request again, as a double click does, changes nothing."""
    list(Balance.objects.filter(user__in=users).order_by("user").select_for_update())
    entries = [
        LedgerEntry(
            user=user,
            amount=amount,
            reason=Reason.ADJUSTMENT,
            note=note,
            admin=admin,
            cause=f"adjustment:{request_id}:{user.pk}",
        )
        for user in users
    ]
    if not LedgerEntry.objects.filter(cause__in=[entry.cause for entry in entries]).exists():
        post(entries)
