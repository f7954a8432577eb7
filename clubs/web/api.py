"""`/api/clubs`, and the requests of a club's chat."""

from typing import TypedDict

from django.http import HttpRequest, HttpResponse

from accounts.api.helpers import RequestBody, get_api_user, json_response, parse_body
from accounts.models import User
from clubs import selectors
from clubs.boards import get_board
from clubs.models import Club
from clubs.services import chat, members, nights
from game.live_pages.chat import ChatRequest, report_line
from tournaments.models import IS_UNFINISHED
from tournaments.selectors import list_club_tournaments


class ClubRequest(RequestBody):
    name: str


class JoinRequest(RequestBody):
    pass


class NewClub(TypedDict):
    code: str


class ClubScore(TypedDict):
    place: int
    name: str
    score: int


class ClubDetail(TypedDict):
    name: str
    members: list[str]
    organisers: list[str]
    tables: list[str]
    tournaments: list[str]
    tonight: list[ClubScore]


def create_club(request: HttpRequest) -> HttpResponse:
    club = members.create_club(get_api_user(request), parse_body(request, ClubRequest).name)
    return json_response(NewClub(code=club.code), 201)


def join(request: HttpRequest, code: str) -> HttpResponse:
    user = get_api_user(request)
    club = selectors.find_club(request, user, code)
    parse_body(request, JoinRequest)
    members.join(club, user)
    return json_response(NewClub(code=club.code))


def get_club(request: HttpRequest, code: str) -> HttpResponse:
    _user, club = _find(request, code)
    nights.catch_up(Club.objects.filter(pk=club.pk))
    roster = selectors.list_members(club)
    board = get_board(club.nights.filter(ended_at=None).first())
    body = ClubDetail(
        name=club.name,
        members=[each.user.username for each in roster],
        organisers=[each.user.username for each in roster if each.is_organiser],
        tables=[table.code for table in selectors.list_open_tables(club)],
        tournaments=[each.code for each in list_club_tournaments(code).filter(IS_UNFINISHED)],
        tonight=[ClubScore(place=r.place, name=r.user.username, score=r.total) for r in board],
    )
    return json_response(body)


def post_chat_line(request: HttpRequest, code: str) -> HttpResponse:
    user, club = _find(request, code)
    chat.post_line(club, user, parse_body(request, ChatRequest).text)
    return json_response({}, 201)


def report_chat_line(request: HttpRequest, code: str, line: int) -> HttpResponse:
    user, club = _find(request, code)
    report_line(club.chat.all(), user, line)
    return json_response({})


def delete_chat_line(request: HttpRequest, code: str, line: int) -> HttpResponse:
    user, club = _find(request, code)
    selectors.require_organiser(user, club)
    chat.delete_line(club, line)
    return json_response({})


def _find(request: HttpRequest, code: str) -> tuple[User, Club]:
    user = get_api_user(request)
    return user, selectors.find_membership(request, user, code).club
