"""Ask for reviews, and delete them. Whatever is refused raises `Denied`."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any
from uuid import UUID

import msgspec
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from accounts.models import User
from accounts.throttle import Throttle
from game.models import Match
from game.web.replays.replay import Replay, build_replay
from review.models import Review
from review.selectors import is_available


def request_match_review(match: Match, user: User | None, address: str) -> Review:
    """Queue the review of a match from `get_finished_match`, unless it is stored or queued."""
    # A whole hall may share an address, and has to play each match that it has reviewed.
    throttles = _get_throttles(user, None if user else address)
    review = _request_review(match.pk, build_replay(match.record or {}), throttles, match=match)
    if user and review.status == Review.Status.PENDING:
        review.requested_by.add(user)
    return review


def request_upload_review(
    replay: Replay, names: Sequence[str], user: User | None, address: str
) -> Review:
    if replay.scores is None:
        raise Denied("match_running", _("Only a finished match can be reviewed."), 403)
    # The same upload always gets the same id, which nobody can work out without uploading it.
    content = msgspec.json.encode([replay.full_record, names], order="sorted")
    digest = salted_hmac("review.uploads", content, algorithm="sha256").digest()
    throttles = _get_throttles(user, address)
    review = _request_review(UUID(bytes=digest[:16]), replay, throttles, names=list(names))
    if user:
        review.requested_by.add(user)
    return review


def request_review_again(review: Review, user: User | None, address: str) -> Review:
    """Queue an upload's review anew if it has failed. The caller does not become its uploader."""
    replay, throttles = build_replay(review.record), _get_throttles(user, address)
    return _request_review(review.pk, replay, throttles, names=review.names)


def restart_reviews(reviews: QuerySet[Review]) -> None:
    """Queue reviews again from their first move. A worker that is at one loses its lease."""
    now = timezone.now()
    reviews.update(
        status=Review.Status.PENDING,
        moves=[],
        failures=0,
        lease=None,
        leased_until=now,
        created_at=now,
    )


def delete_old_uploads() -> None:
    cutoff = timezone.now() - timedelta(days=settings.TEAHOUSE_REVIEW_DAYS)
    Review.objects.filter(match=None, created_at__lt=cutoff).only("pk").delete()


def erase_reviews(users: Sequence[User], **_signal: Any) -> None:
    """Delete the users' uploads, and forget which matches they asked about."""
    Review.objects.filter(match=None, requested_by__in=users).only("pk").delete()
    Review.requested_by.through.objects.filter(user__in=users).delete()


def _request_review(
    review_id: UUID, replay: Replay, throttles: Sequence[Throttle], **fields: Any
) -> Review:
    review = Review.objects.filter(pk=review_id).first()
    if review and review.status == Review.Status.DONE:
        return review
    if not is_available(replay.rules.name):
        message = _("This site cannot review matches: its computer has no search engine.")
        raise Denied("review_unavailable", message, 409)
    if review and review.status == Review.Status.PENDING:
        return review
    fields |= {"game": replay.rules.name, "record": msgspec.to_builtins(replay.full_record)}
    message = _("You may ask for %(limit)d reviews an hour. Stored ones stay open to you.")
    # Of two requests at once, only the one that queues it is counted. A refusal undoes all.
    with transaction.atomic():
        review, is_queued = Review.objects.get_or_create(pk=review_id, defaults=fields)
        if review.status == Review.Status.FAILED:
            restart_reviews(Review.objects.filter(pk=review_id))
            review.refresh_from_db()
            is_queued = True
        for throttle in throttles if is_queued else ():
            throttle.consume_or_deny("too_many_reviews", message)
    return review


def _get_throttles(user: User | None, address: str | None) -> list[Throttle]:
    keys = [f"user {user.pk}" if user else None, address]
    limit, period = settings.TEAHOUSE_REVIEWS_PER_HOUR, timedelta(hours=1)
    return [Throttle(f"reviews:{key}", limit, period) for key in keys if key is not None]
