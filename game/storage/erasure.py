"""Queues a deleted account's names, and removes them from tables and notes in the background."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from accounts.models import User
from accounts.privacy.erasure import delete_sessions
from accounts.privacy.redaction import find_names_in_audit_trail, redact_admin_notes
from game.models import ChatReport, Match, PendingErasure, Result, TableVisitor
from game.storage.redaction import redact_table

USERS_PER_BATCH = 100
TABLES_PER_BATCH = 20
LATE_SOCKETS = timedelta(seconds=10)
"""How long an erasure stays queued: a socket admitted just before it can still store the name."""


def queue_erasures(users: Sequence[User], **_kwargs: Any) -> None:
    """Receives `users_erased`."""
    Result.objects.filter(user__in=users).exclude(name="").update(name="")
    PendingErasure.objects.bulk_create(PendingErasure(user=u, names=[u.username]) for u in users)


def run_erasure_batch() -> None:
    """Work on the queued erasures, newest first. Several workers may run this at once."""
    newest = PendingErasure.objects.order_by("-pk").values_list("user", flat=True)
    if not (users := list(newest[:USERS_PER_BATCH])):
        return
    visits = TableVisitor.objects.filter(user__in=users)
    for table_id in set(visits.values_list("table", flat=True)[:TABLES_PER_BATCH]):
        redact_table(table_id, users)
    in_no_log = ~Exists(TableVisitor.objects.filter(user=OuterRef("user")))
    cutoff = timezone.now() - LATE_SOCKETS
    done = PendingErasure.objects.filter(in_no_log, user__in=users, created_at__lte=cutoff)
    if finished := list(done):
        for pending in finished:
            _redact_notes(pending)
        delete_sessions([pending.user_id for pending in finished])
        done.filter(pk__in=[pending.pk for pending in finished]).delete()


def _redact_notes(pending: PendingErasure) -> None:
    user = pending.user_id
    involved = Q(speaker=user) | Q(reporter=user)
    reports = list(ChatReport.objects.filter(involved).values_list("pk", flat=True))
    voided = list(Result.objects.filter(user=user, voided=True).values_list("match", flat=True))
    names = {*pending.names, *find_names_in_audit_trail(user)}
    redact_admin_notes(user, names, {ChatReport: reports, Match: voided})
