"""The queue of reviews in the database. A worker leases one, and stores its moves as they come.

If the worker dies, the lease runs out, and any worker goes on from the last move that was stored.
"""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any
from uuid import uuid4

import msgspec
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_noop

from accounts.models import Notification
from accounts.notifications.services import send_notifications
from game.rules import GAMES
from review.analysis.marks import MoveReview
from review.analysis.match import summarise_seats
from review.models import Review
from review.selectors import load_match, load_moves

LEASE = timedelta(seconds=10)
MAX_FAILURES = 3


class LeaseLost(Exception):
    """Another worker has the review now, or it was restarted or deleted."""


def claim_review() -> Review | None:
    """Lease the next review that no live worker has. Matches played here go before uploads."""
    now = timezone.now()
    free = Review.objects.filter(status=Review.Status.PENDING, leased_until__lte=now)
    in_order = free.alias(is_upload=Q(match=None)).order_by("is_upload", "created_at")
    review_id = in_order.values_list("pk", flat=True).first()
    lease = uuid4()
    if review_id and free.filter(pk=review_id).update(lease=lease, leased_until=now + LEASE):
        return Review.objects.filter(pk=review_id, lease=lease).first()
    return None


def renew_lease(review: Review) -> None:
    _update(review)


def store_moves(review: Review, moves: Sequence[MoveReview]) -> None:
    """Add reviewed moves. After the last one, finish the review and tell those who asked."""
    review.moves = [*review.moves, *msgspec.to_builtins(moves)]
    if review.progress < 1:
        _update(review, moves=review.moves)
        return
    seats = summarise_seats(load_match(review), load_moves(review))
    accuracy = [seat.accuracy if seat.choices else None for seat in seats]
    with transaction.atomic():
        _update(review, moves=review.moves, accuracy=accuracy, status=Review.Status.DONE)
        user_ids = review.requested_by.values_list("pk", flat=True)
        send_notifications(_build_notification(review, user_id) for user_id in user_ids)
    review.status = Review.Status.DONE


def record_failure(review: Review) -> None:
    """Free the review for another try, or give it up."""
    failures = review.failures + 1
    status = Review.Status.FAILED if failures >= MAX_FAILURES else Review.Status.PENDING
    leased = Review.objects.filter(pk=review.pk, lease=review.lease)
    leased.update(failures=failures, status=status, lease=None, leased_until=timezone.now())


def _update(review: Review, **fields: Any) -> None:
    leased = Review.objects.filter(pk=review.pk, lease=review.lease)
    if not leased.update(leased_until=timezone.now() + LEASE, **fields):
        raise LeaseLost


def _build_notification(review: Review, user_id: int) -> Notification:
    return Notification(
        user_id=user_id,
        kind=Notification.Kind.REVIEW,
        key=f"review:{review.pk}",
        template=gettext_noop("Your %(game)s review is ready."),
        values={"game": GAMES[review.game].title},
        url=review.get_absolute_url(),
    )
