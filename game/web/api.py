from typing import TypedDict
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from accounts.api.endpoints import RequestBody, get_api_user, json_response, parse_body
from accounts.api.views import Entries, serialize_entry
from accounts.exceptions import Denied
from accounts.points.ledger import Reason
from game import models
from game.reports import report_line
from game.schemas import TableRequest
from game.storage.finding import find_table
from game.storage.opening import open_table
from game.storage.results.rating_status import get_rating_status


class Report(RequestBody):
    line: int


class NewTable(TypedDict):
    code: str


class SeatResult(TypedDict):
    score: int
    rating: int | None
    rating_change: int | None
    provisional: bool


class Results(Entries):
    results: list[SeatResult]
    weight: int | None
    unranked: str | None
    message: str | None


def new_report(request: HttpRequest, code: str) -> HttpResponse:
    user = get_api_user(request)
    report_line(user, find_table(request, user, code), parse_body(request, Report).line)
    return json_response({}, 201)


def new_table(request: HttpRequest) -> HttpResponse:
    table = open_table(get_api_user(request), parse_body(request, TableRequest))
    return json_response(NewTable(code=table.code), 201)


def table_rating(request: HttpRequest, code: str) -> HttpResponse:
    return json_response(get_rating_status(find_table(request, get_api_user(request), code)))


def match_results(request: HttpRequest, match_id: str) -> HttpResponse:
    match, user = finished_match(match_id), get_api_user(request)
    results = [
        SeatResult(
            score=row.score,
            rating=row.rating,
            rating_change=row.rating_change,
            provisional=row.is_provisional,
        )
        for row in match.results.order_by("seat")
    ]
    extras = user.ledger.filter(match=match.pk).exclude(reason=Reason.MATCH).order_by("pk")
    return json_response(
        Results(
            results=results,
            weight=match.weight if match.is_counted else None,
            unranked=match.unranked or None,
            message=match.get_unranked_display() or None,
            entries=[serialize_entry(entry) for entry in extras],
        )
    )


def match_record(request: HttpRequest, match_id: str) -> HttpResponse:
    return json_response(finished_match(match_id).record or {})


def finished_match(match_id: str) -> models.Match:
    try:
        match = models.Match.objects.get(pk=UUID(match_id))
    except (ValueError, models.Match.DoesNotExist):
        raise Denied("no_such_match", _("There is no such match."), 404) from None
    if match.sealed or match.record is None:
        raise Denied("match_running", _("The record opens when the match is over."), 403)
    return match
