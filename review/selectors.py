"""Read reviews. Whatever is refused raises `Denied`."""

from datetime import datetime
from typing import Any
from uuid import UUID

import msgspec
from django.conf import settings
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from accounts.models import User
from game.models import Match, Result
from game.records.verifier import ReplayedMatch, replay_record
from game.selectors import get_finished_match
from review.analysis.marks import MoveReview
from review.analysis.match import can_review
from review.models import Review


def is_available(game: str) -> bool:
    return settings.TEAHOUSE_SEARCH and can_review(game)


def find_subject(review_id: str) -> tuple[Review | None, Match | None]:
    """Return the review, once it has been asked for, and its match, unless it is of an upload."""
    try:
        review = Review.objects.filter(pk=UUID(review_id)).first()
    except ValueError:
        review = None
    if review and review.match_id is None:
        return review, None
    return review, get_finished_match(review_id)


def get_review(review_id: str) -> Review:
    review, _match = find_subject(review_id)
    if review is None:
        raise Denied("no_such_review", _("Nobody has asked for this review yet."), 404)
    return review


def get_finished_review(review_id: str) -> Review:
    review = get_review(review_id)
    if review.status != Review.Status.DONE:
        raise Denied("review_running", _("The review is not ready yet."), 409)
    return review


def count_reviews_ahead(review: Review) -> int:
    """Count the reviews that go first. Those of matches played here go before any upload."""
    pending = Review.objects.filter(status=Review.Status.PENDING)
    earlier = pending.filter(created_at__lt=review.created_at)
    if review.match_id:
        return earlier.exclude(match=None).count()
    return (earlier | pending.exclude(match=None)).count()


def load_moves(review: Review) -> list[MoveReview]:
    return msgspec.convert(review.moves, list[MoveReview])


def load_match(review: Review) -> ReplayedMatch:
    match = replay_record(review.record)
    assert isinstance(match, ReplayedMatch)
    return match


def list_accuracies(results: QuerySet[Result], limit: int) -> list[tuple[datetime, int]]:
    """Return when each reviewed one of these results ended, and its accuracy, in their order."""
    reviewed = results.filter(match__review__status=Review.Status.DONE)
    rows: Any = reviewed.values_list("match__ended_at", "match__review__accuracy", "seat")[:limit]
    return [(at, by_seat[seat]) for at, by_seat, seat in rows if by_seat[seat] is not None]


def export_reviews(user: User) -> dict[str, Any]:
    reviewed = user.results.filter(match__review__status=Review.Status.DONE).order_by("pk")
    rows = reviewed.values_list("match", "match__review__accuracy", "seat")
    requested = user.requested_reviews.order_by("created_at")
    return {
        "accuracy": [{"match": match, "accuracy": by_seat[seat]} for match, by_seat, seat in rows],
        "requested": list(requested.values("id", "match", "created_at", "record", "names")),
    }
