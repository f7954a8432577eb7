"""Move points: store ledger entries, and change the balances in the same transaction."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from uuid import UUID

from django.db import transaction

from accounts import sql
from accounts.models import Balance, LedgerEntry, User
from accounts.models.points import CORRECTION_PREFIX

Reason = LedgerEntry.Reason
_BALANCE_FIELDS = [field.name for field in Balance._meta.concrete_fields if not field.primary_key]


def lock_balances(users: Iterable[int]) -> dict[int, Balance]:
    return {balance.pk: balance for balance in sql.lock_objects(Balance, set(users))}


def lock_free_balances(users: Iterable[int]) -> set[int]:
    """Lock those balances that need no wait, and return their users. It cannot deadlock."""
    (rows,) = sql.run_together(sql.build_lock(Balance, users, "user_id", skip_locked=True))
    return {user for (user,) in rows}


@transaction.atomic(savepoint=False)
def post_entries(entries: Sequence[LedgerEntry], locked: Mapping[int, Balance]) -> None:
    """Store the entries and add them to the locked balances, whose other changes are saved too."""
    sql.run_together(*apply_entries(entries, locked))


def apply_entries(
    entries: Sequence[LedgerEntry], locked: Mapping[int, Balance]
) -> list[sql.Statement]:
    """Add the entries to the locked balances, and return the statements that store both."""
    for entry in entries:
        if entry.user_id:
            locked[entry.user_id].points += entry.amount
    balances = sql.build_update(list(locked.values()), *_BALANCE_FIELDS)
    return balances + sql.build_insert(LedgerEntry, entries)


@transaction.atomic
def adjust_points(
    users: Sequence[User], amount: int, note: str, admin: User, request_id: UUID
) -> bool:
    """Post an admin's adjustment. Return False if `request_id` was used, as by a double click."""
    locked = lock_balances(user.pk for user in users)
    causes = {user: f"adjustment:{request_id}:{user.pk}" for user in users}
    if LedgerEntry.objects.filter(cause__in=causes.values()).exists():
        return False
    common = {"amount": amount, "reason": Reason.ADJUSTMENT, "note": note, "admin": admin}
    post_entries([LedgerEntry(user=user, cause=causes[user], **common) for user in users], locked)
    return True


def reverse_matches(
    matches: Collection[UUID], note: str, admin: User, locked: Mapping[int, Balance]
) -> None:
    """Post a reversal of each entry of the matches, including rewards and penalties."""
    entries = LedgerEntry.objects.filter(match__in=matches).order_by("pk")
    common = {"reason": Reason.REVERSAL, "note": note, "admin_id": admin.pk}
    reversals = [
        LedgerEntry(user_id=user, amount=-amount, match=match, cause=f"reversal:{key}", **common)
        for key, user, amount, match in entries.values_list("pk", "user", "amount", "match")
    ]
    post_entries(reversals, locked)


def build_corrections(
    user: int, matches: Sequence[UUID], reasons: Collection[str], due: Iterable[LedgerEntry]
) -> list[LedgerEntry]:
    """Return the entries that pay what is due but unpaid, and take back what is paid but not due.

    Only these matches and reasons are compared. The caller locks the balance and posts the entries.
    """
    paid: Counter[tuple[UUID | None, str]] = Counter()
    counts: Counter[tuple[UUID | None, str]] = Counter()
    # Not filtered by user in SQL, as SQLite would then read all of that user's entries.
    stored = LedgerEntry.objects.filter(match__in=matches).order_by()
    for payee, match, reason, amount in stored.values_list("user", "match", "reason", "amount"):
        if payee == user:
            paid[match, reason] += amount
            counts[match, reason] += 1
    wanted = {(entry.match, entry.reason): entry for entry in due}
    return [
        LedgerEntry(
            user_id=user,
            amount=wanted[key].amount if key in wanted else -paid[key],
            reason=reason,
            match=match,
            note=wanted[key].note if key in wanted else "",
            cause=f"{CORRECTION_PREFIX}{reason}:{match}:{user}:{counts[key]}",
        )
        for match in matches
        for reason in reasons
        if ((key := (match, reason)) in wanted) != bool(paid[key])
    ]
