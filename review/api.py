"""The review's routes. Like a replay, they need no login."""

from typing import Any

import msgspec
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from accounts.api.helpers import get_api_user, json_response
from accounts.authentication import get_bearer_token
from accounts.exceptions import Denied
from accounts.throttle import get_client_address
from game.web.replays.replay import build_replay
from review import selectors, services
from review.analysis.match import serialize_review
from review.models import Review
from review.retries import judge_retry


def get_review(request: HttpRequest, review_id: str) -> HttpResponse:
    return json_response(describe_review(selectors.get_review(review_id)))


def request_review(request: HttpRequest, review_id: str) -> HttpResponse:
    is_known = get_bearer_token(request) is not None or request.user.is_authenticated
    user, address = get_api_user(request) if is_known else None, get_client_address(request)
    review, match = selectors.find_subject(review_id)
    if match:
        review = services.request_match_review(match, user, address)
    else:
        assert review
        review = services.request_review_again(review, user, address)
    return json_response(describe_review(review))


def try_move(request: HttpRequest, review_id: str, ply: int) -> HttpResponse:
    review = selectors.get_finished_review(review_id)
    moves = selectors.load_moves(review)
    if ply >= len(moves) or not moves[ply].mark:
        raise Denied("no_such_mistake", _("That move was no mistake."), 404)
    retry = judge_retry(build_replay(review.record), ply, moves[ply], request.GET.get("move", ""))
    return json_response(msgspec.to_builtins(retry))


def describe_review(review: Review) -> dict[str, Any]:
    """Return the review's progress, and once it is done its contents, in the reader's language."""
    data: dict[str, Any] = {"status": review.status, "progress": round(review.progress, 3)}
    if review.status == Review.Status.PENDING:
        data["ahead"] = 0 if review.moves else selectors.count_reviews_ahead(review)
    if review.status == Review.Status.DONE:
        data |= serialize_review(selectors.load_match(review), selectors.load_moves(review))
        for move in data["moves"]:
            if "reason" in move:
                move["reason"] = _(move["reason"])
    return data
