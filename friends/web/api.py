"""The API of friends and invitations."""

from typing import Annotated, TypedDict

from django.http import HttpRequest, HttpResponse
from msgspec import Meta

from accounts.api.helpers import (
    RequestBody,
    find_player,
    get_api_user,
    json_response,
    parse_body,
)
from accounts.avatars import avatar_url
from friends import invitations, selectors, services
from friends.presence import get_statuses
from friends.selectors import Relation
from game.selectors import find_table


class FriendRequest(RequestBody):
    name: str


class InvitationRequest(RequestBody):
    name: str
    seat: Annotated[int, Meta(ge=0, le=99)] | None = None


class Friend(TypedDict):
    name: str
    online: bool
    table: str | None


class Friends(TypedDict):
    friends: list[Friend]
    incoming: list[str]
    outgoing: list[str]


class FriendAnswer(TypedDict):
    relation: Relation


class Contact(TypedDict):
    name: str
    avatar: str
    friend: bool
    online: bool


class Contacts(TypedDict):
    contacts: list[Contact]


def list_friends(request: HttpRequest) -> HttpResponse:
    user = get_api_user(request)
    friends = [
        Friend(name=s.user.username, online=s.online, table=s.table.code if s.table else None)
        for s in get_statuses(selectors.get_friends(user))
    ]
    incoming = [other.username for other in selectors.get_incoming(user)]
    outgoing = [other.username for other in selectors.get_outgoing(user)]
    return json_response(Friends(friends=friends, incoming=incoming, outgoing=outgoing))


def add_friend(request: HttpRequest) -> HttpResponse:
    user, body = get_api_user(request), parse_body(request, FriendRequest)
    return json_response(FriendAnswer(relation=services.add_friend(user, find_player(body.name))))


def remove_friend(request: HttpRequest, name: str) -> HttpResponse:
    services.remove_friend(get_api_user(request), find_player(name, or_banned=True))
    return json_response(FriendAnswer(relation="none"))


def list_contacts(request: HttpRequest) -> HttpResponse:
    """List whom to offer for an empty seat: friends online, recent opponents, the other friends."""
    user = get_api_user(request)
    statuses = get_statuses(selectors.get_friends(user))
    rows = [
        *((each.user, True, True) for each in statuses if each.online),
        *((opponent, False, False) for opponent in selectors.get_recent_opponents(user)),
        *((each.user, True, False) for each in statuses if not each.online),
    ]
    contacts = [
        Contact(name=other.username, avatar=avatar_url(other.avatar), friend=friend, online=online)
        for other, friend, online in rows
    ]
    return json_response(Contacts(contacts=contacts))


def create_invitation(request: HttpRequest, code: str) -> HttpResponse:
    user, body = get_api_user(request), parse_body(request, InvitationRequest)
    table = find_table(request, user, code)
    invitations.invite(user, table, [find_player(body.name)], body.seat)
    return json_response({}, 201)
