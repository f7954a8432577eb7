"""The HTTP API of one table or match."""

from typing import TypedDict

from django.http import HttpRequest, HttpResponse

from accounts.api.helpers import RequestBody, get_api_user, json_response, parse_body
from accounts.api.views import LedgerEntries, serialize_entry
from accounts.points.ledger import Reason
from game import services
from game.selectors import find_table, get_finished_match, get_rating_status


class Report(RequestBody):
    line: int


class SeatResult(TypedDict):
    score: int
    rating: int | None
    rating_change: int | None
    provisional: bool


class Results(LedgerEntries):
    results: list[SeatResult]
    weight: int | None
    unranked: str | None
    message: str | None


def create_chat_report(request: HttpRequest, code: str) -> HttpResponse:
    user = get_api_user(request)
    table = find_table(request, user, code)
    services.report_chat_line(user, table, parse_body(request, Report).line)
    return json_response({}, 201)


def get_table_rating(request: HttpRequest, code: str) -> HttpResponse:
    return json_response(get_rating_status(find_table(request, get_api_user(request), code)))


def get_match_results(request: HttpRequest, match_id: str) -> HttpResponse:
    match, user = get_finished_match(match_id), get_api_user(request)
    results = [
        SeatResult(
            score=row.score,
            rating=row.rating,
            rating_change=row.rating_change,
            provisional=row.is_provisional,
        )
        for row in match.results.order_by("seat")
    ]
    # Only rewards and penalties are listed, as the match's own points follow from the scores.
    others = user.ledger.filter(match=match.pk).exclude(reason=Reason.MATCH).order_by("pk")
    body = Results(
        results=results,
        weight=match.weight if match.is_counted else None,
        unranked=match.unranked or None,
        message=match.get_unranked_display() or None,
        entries=[serialize_entry(entry) for entry in others],
    )
    return json_response(body)


def get_match_record(request: HttpRequest, match_id: str) -> HttpResponse:
    return json_response(get_finished_match(match_id).record or {})
