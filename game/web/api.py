"""The HTTP API of one table or match."""

from typing import TypedDict

from django.db.models import Q, Sum
from django.http import HttpRequest, HttpResponse

from accounts.api.helpers import RequestBody, get_api_user, json_response, parse_body
from accounts.api.views import LedgerEntries, serialize_entry
from accounts.models import LedgerEntry, User
from accounts.points.ledger import Reason
from accounts.points.titles import TITLES, get_next_title, get_title
from game import services
from game.bots.move_request import Level
from game.models import Match
from game.selectors import find_table, get_finished_match, get_rating_status, get_terms


class Report(RequestBody):
    line: int


class SeatResult(TypedDict):
    score: int
    rating: int | None
    rating_change: int | None
    provisional: bool


class Title(TypedDict):
    name: str
    points: int


class PointsBalance(TypedDict):
    points: int
    title: Title
    next_title: Title | None
    promoted: bool


class PracticeChange(TypedDict):
    rating: int | None
    rating_change: int | None
    provisional: bool
    suggested_level: Level | None
    message: str | None


class Results(LedgerEntries):
    number: int
    balance: PointsBalance | None
    results: list[SeatResult]
    practice: PracticeChange | None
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
    entries = list(user.ledger.filter(match=match.pk).order_by("pk"))
    # Only rewards and penalties are listed, as the match's own points follow from the scores.
    others = [entry for entry in entries if entry.reason != Reason.MATCH]
    body = Results(
        number=_count_matches_until(match),
        balance=_describe_balance(user, entries) if any(e.amount for e in entries) else None,
        results=results,
        practice=_describe_practice(user, match),
        weight=match.weight if match.is_counted else None,
        unranked=match.unranked or None,
        message=match.get_unranked_display() or None,
        entries=[serialize_entry(entry) for entry in others],
    )
    return json_response(body)


def get_match_record(request: HttpRequest, match_id: str) -> HttpResponse:
    return json_response(get_finished_match(match_id).record or {})


def _count_matches_until(match: Match) -> int:
    """Count a table's matches up to this one, without second deals and void matches."""
    started = Match.objects.filter(table=match.table_id, started_at__lte=match.started_at)
    repeated = Q(record__ending__kind="abandoned")
    # Duplicate numbers its deals in `redeal`, and repeats none.
    if not get_terms(match.table).is_duplicate:
        repeated |= Q(record__proof__redeal__gt=0)
    return started.count() - started.filter(repeated).count()


def _describe_practice(user: User, match: Match) -> PracticeChange | None:
    if (row := user.practice_results.filter(match=match).first()) is None:
        return None
    return PracticeChange(
        rating=row.rating,
        rating_change=row.change,
        provisional=row.is_provisional,
        suggested_level=row.suggested_level,
        message=row.get_exemption_display() or None,
    )


def _describe_balance(user: User, entries: list[LedgerEntry]) -> PointsBalance:
    """Return the user's points and title now, and whether a match's entries earned that title."""
    points = user.points
    reached = max((needed for needed, _ in TITLES if needed <= points), default=0)
    later = user.ledger.filter(pk__gt=entries[-1].pk).aggregate(sum=Sum("amount", default=0))
    after = points - later["sum"]
    before = after - sum(entry.amount for entry in entries)
    following = get_next_title(points)
    return PointsBalance(
        points=points,
        title=Title(name=get_title(points), points=reached),
        next_title=Title(name=following[1], points=following[0]) if following else None,
        promoted=reached > 0 and before < reached <= after,
    )
