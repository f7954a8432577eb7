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
    PendingErasure.objects.bulk_create(
        PendingErasure(user=user, names=[user.username]) for user in users
    )


def run_erasure_batch() -> None:
    """Work on the queued erasures, newest first. Several workers may run this at once."""
    newest = PendingErasure.objects.order_by("-pk").values_list("user", flat=True)
    if not (users := list(newest[:USERS_PER_BATCH])):
        return
    visits = TableVisitor.objects.filter(user__in=users)
    for table_id in set(visits.values_list("table", flat=True)[:TABLES_PER_BATCH]):
        redact_table(table_id, users)
    done = PendingErasure.objects.filter(
        ~Exists(TableVisitor.objects.filter(user=OuterRef("user"))),
        user__in=users,
        created_at__lte=timezone.now() - LATE_SOCKETS,
    )
    if finished := list(done):
        for pending in finished:
            _redact_notes(pending)
        delete_sessions([pending.user_id for pending in finished])
        done.filter(pk__in=[pending.pk for pending in finished]).delete()


def _redact_notes(pending: PendingErasure) -> None:
    user = pending.user_id
    reports = ChatReport.objects.filter(Q(speaker=user) | Q(reporter=user))
    voided = Result.objects.filter(user=user, voided=True)
    redact_admin_notes(
        user,
        {*pending.names, *find_names_in_audit_trail(user)},
        {
            ChatReport: list(reports.values_list("pk", flat=True)),
            Match: list(voided.values_list("match", flat=True)),
        },
    )
