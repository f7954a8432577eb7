from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.authentication import get_user_or_none
from accounts.throttle import get_client_address
from game.models import Match
from game.web.replays import page
from game.web.replays.replay import build_replay
from review import selectors, services
from review.api import describe_review
from review.models import Review


@require_safe
@never_cache
def review_page(request: HttpRequest, review_id: UUID) -> HttpResponse:
    """Show the replay at once. Its script asks for the review, so that no crawler starts one."""
    review, match = selectors.find_subject(str(review_id))
    return page.render_replay(request, _build_context(request, review, match), "review/review.html")


@require_safe
@never_cache
def retry_page(request: HttpRequest, review_id: UUID, seat: int) -> HttpResponse:
    review, match = selectors.find_subject(str(review_id))
    if review is None or review.status != Review.Status.DONE:
        return redirect("review", review_id)
    if seat >= len(review.accuracy):
        raise Http404
    if not any(move.mark and move.seat == seat for move in selectors.load_moves(review)):
        return redirect("review", review_id)
    context = _build_context(request, review, match)
    context["replay"]["seat"] = seat
    return page.render_replay(request, context, "review/retry.html")


@require_POST
def review_upload(request: HttpRequest) -> HttpResponse:
    replay, names = page.read_posted_record(request)
    user, address = get_user_or_none(request), get_client_address(request)
    return redirect(services.request_upload_review(replay, names, user, address))


def _build_context(
    request: HttpRequest, review: Review | None, match: Match | None
) -> page.Context:
    if match:
        context = page.build_match_context(request, match)
    else:
        assert review
        context = page.build_record_context(request, build_replay(review.record), review.names)
    subject = match or review
    return context | {"subject": subject, "review": review and describe_review(review)}
