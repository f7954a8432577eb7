"""The one way in which points move. Each cause is unique, so nothing is ever paid twice."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from uuid import UUID

from django.db import transaction

from accounts import sql
from accounts.models import Balance, LedgerEntry, SiteRules, User
from accounts.models.points import CORRECTION

Reason = LedgerEntry.Reason
_BALANCE_FIELDS = [field.name for field in Balance._meta.concrete_fields if not field.primary_key]


def lock_balances(users: Iterable[int]) -> dict[int, Balance]:
    return {balance.pk: balance for balance in sql.lock_objects(Balance, set(users))}


@transaction.atomic(savepoint=False)
def post_entries(
    entries: Sequence[LedgerEntry], locked: Mapping[int, Balance] | None = None
) -> None:
    """A caller that holds the balances passes them, and its own changes to them are stored too."""
    if locked is None:
        locked = lock_balances(entry.user_id for entry in entries if entry.user_id)
    for entry in entries:
        if entry.user_id:
            locked[entry.user_id].points += entry.amount
    sql.update_objects(list(locked.values()), *_BALANCE_FIELDS)
    sql.insert_objects(entries)


@transaction.atomic
def open_account(user: User) -> None:
    """Give the starting points, unless the user had them as a guest."""
    balance, is_new = Balance.objects.get_or_create(user=user)
    if is_new:
        gift = SiteRules.current().signup_reward
        entry = LedgerEntry(user=user, amount=gift, reason=Reason.SIGNUP, cause=f"signup:{user.pk}")
        post_entries([entry], {user.pk: balance})
    user.balance = balance


@transaction.atomic
def adjust(users: Sequence[User], amount: int, note: str, admin: User, request_id: UUID) -> bool:
    """Return False if this request was carried out before, as after a double click."""
    locked = lock_balances(user.pk for user in users)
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
    if LedgerEntry.objects.filter(cause__in=[entry.cause for entry in entries]).exists():
        return False
    post_entries(entries, locked)
    return True


def reverse_matches(
    matches: Collection[UUID], note: str, admin: User, locked: Mapping[int, Balance]
) -> None:
    """Undo all that the matches moved, their rewards and penalties too, with an entry for each."""
    entries = LedgerEntry.objects.filter(match__in=matches).order_by("pk")
    reversals = [
        LedgerEntry(
            user_id=user,
            amount=-amount,
            reason=Reason.REVERSAL,
            match=match,
            note=note,
            admin_id=admin.pk,
            cause=f"reversal:{key}",
        )
        for key, user, amount, match in entries.values_list("pk", "user", "amount", "match")
    ]
    post_entries(reversals, locked)


def build_corrections(
    user: int, matches: Sequence[UUID], reasons: Collection[str], due: Iterable[LedgerEntry]
) -> list[LedgerEntry]:
    """Return the entries that pay what is due and unpaid, and take back what is paid and not due.

    Only these matches and reasons are looked at. The caller holds the balance, and posts them.
    """
    paid: Counter[tuple[UUID | None, str]] = Counter()
    entries: Counter[tuple[UUID | None, str]] = Counter()
    # Found by match alone: given the choice, SQLite would read all of the user's entries.
    stored = LedgerEntry.objects.filter(match__in=matches).order_by()
    for payee, match, reason, amount in stored.values_list("user", "match", "reason", "amount"):
        if payee == user:
            paid[match, reason] += amount
            entries[match, reason] += 1
    wanted = {(entry.match, entry.reason): entry for entry in due}
    return [
        LedgerEntry(
            user_id=user,
            amount=wanted[key].amount if key in wanted else -paid[key],
            reason=reason,
            match=match,
            note=wanted[key].note if key in wanted else "",
            cause=f"{CORRECTION}{reason}:{match}:{user}:{entries[key]}",
        )
        for match in matches
        for reason in reasons
        if ((key := (match, reason)) in wanted) != bool(paid[key])
    ]
