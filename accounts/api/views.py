"""The API's routes about one's own account. /api/schema publishes these types by name."""

from datetime import datetime
from typing import TypedDict
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from accounts.api.helpers import (
    RequestBody,
    find_player,
    get_api_user,
    json_response,
    paginate,
    parse_body,
)
from accounts.authentication import find_token, get_bearer_token, issue_token, revoke_tokens
from accounts.exceptions import Denied
from accounts.guests import create_guest
from accounts.invitations import accept_invitation_code
from accounts.models import LedgerEntry
from accounts.moderation.blocking import set_blocked
from accounts.points import rewards


class BlockRequest(RequestBody):
    name: str
    blocked: bool = True


class GuestRequest(RequestBody):
    name: str | None = None
    invitation_code: str | None = None


class NewGuest(TypedDict):
    token: str
    name: str


class Me(TypedDict):
    name: str
    points: int
    guest: bool
    program: bool


class LedgerEntryData(TypedDict):
    amount: int
    reason: str
    message: str
    match: UUID | None
    note: str
    time: datetime


class LedgerEntries(TypedDict):
    entries: list[LedgerEntryData]


class LedgerPage(LedgerEntries):
    next: str | None


def create_guest_with_token(request: HttpRequest) -> HttpResponse:
    body = parse_body(request, GuestRequest)
    if body.invitation_code:
        accept_invitation_code(request, body.invitation_code)
    guest = create_guest(request, body.name or "")
    return json_response(NewGuest(token=issue_token(guest), name=guest.username), 201)


def get_me(request: HttpRequest) -> HttpResponse:
    user = get_api_user(request)
    is_guest, is_bot = user.is_guest, user.is_bot_account
    return json_response(Me(name=user.username, points=user.points, guest=is_guest, program=is_bot))


def get_my_ledger(request: HttpRequest) -> HttpResponse:
    entries, next_url = paginate(request, get_api_user(request).ledger.all())
    return json_response(LedgerPage(entries=list(map(serialize_entry, entries)), next=next_url))


def claim_daily_rewards(request: HttpRequest) -> HttpResponse:
    entries = rewards.claim_rewards(get_api_user(request))
    return json_response(LedgerEntries(entries=[serialize_entry(entry) for entry in entries]))


def revoke_own_token(request: HttpRequest) -> HttpResponse:
    get_api_user(request)
    if (token := get_bearer_token(request)) is None:
        raise Denied("bad_token", _("That token is not valid."))
    revoke_tokens(find_token(token))
    return json_response({})


def block_or_unblock(request: HttpRequest) -> HttpResponse:
    user, body = get_api_user(request), parse_body(request, BlockRequest)
    set_blocked(user, find_player(body.name, or_banned=True), body.blocked)
    return json_response({})


def serialize_entry(entry: LedgerEntry) -> LedgerEntryData:
    return {
        "amount": entry.amount,
        "reason": entry.reason,
        "message": entry.get_reason_display(),
        "match": entry.match,
        "note": entry.note,
        "time": entry.created_at,
    }
