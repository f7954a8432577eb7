from datetime import timedelta
from typing import TypedDict
from uuid import UUID

import msgspec
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.api.helpers import RequestBody, json_response, parse_body
from accounts.authentication import authenticate_request, get_bearer_token, get_user_or_none
from accounts.exceptions import Denied
from accounts.guests import get_user_or_create_guest
from accounts.throttle import Throttle, get_client_address
from game import services
from game.bots.move_request import Level
from game.selectors import get_finished_match
from game.web.replays.page import (
    build_match_context,
    build_record_context,
    read_posted_record,
    render_replay,
)
from game.web.replays.replay import Replay, decode_link, encode_link, parse_replay


class Position(RequestBody):
    record: msgspec.Raw
    level: Level = "hard"


class Suggestions(TypedDict):
    moves: list[str]
    plain: bool


class _PracticeRequest(msgspec.Struct):
    record: str
    seat: int
    level: Level = "normal"


@require_safe
@never_cache
def match_replay_page(request: HttpRequest, match_id: UUID) -> HttpResponse:
    return render_replay(request, build_match_context(request, get_finished_match(str(match_id))))


@never_cache
def uploaded_replay_page(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        replay, names = read_posted_record(request)
    elif "game" in request.GET:
        replay, names = decode_link(request.GET["game"])
    else:
        return redirect("upload_records")
    query = f"?game={encode_link(replay, names)}"
    return render_replay(request, build_record_context(request, replay, names, query))


@require_POST
def start_practice(request: HttpRequest) -> HttpResponse:
    try:
        form = msgspec.convert(request.POST.dict(), _PracticeRequest, strict=False)
    except msgspec.ValidationError as error:
        message = _("The request cannot be read: %(detail)s") % {"detail": str(error)[:200]}
        raise Denied("bad_request", message) from None
    replay = _parse_unfinished_replay(form.record)
    user = get_user_or_create_guest(request)
    if form.seat not in range(replay.seats):
        raise Denied("bad_seat", _("This game has no such seat."))
    table = services.open_practice_table(user, replay.record, form.seat, form.level)
    return redirect("table", table.code)


def suggest_moves(request: HttpRequest) -> HttpResponse:
    _throttle_suggestions(request)
    position = parse_body(request, Position)
    replay = _parse_unfinished_replay(bytes(position.record).decode(errors="replace"))
    moves, plain = services.suggest_moves(replay.record, position.level)
    return json_response(Suggestions(moves=moves, plain=plain))


def fair_deals_page(request: HttpRequest) -> HttpResponse:
    return render(request, "game/deals.html")


def _parse_unfinished_replay(text: str) -> Replay:
    """Like `parse_replay`, for a match in which someone is to move."""
    replay = parse_replay(text)
    if replay.scores is not None:
        raise Denied("match_over", _("The match is over, so there is no move to make."))
    return replay


def _throttle_suggestions(request: HttpRequest) -> None:
    user = authenticate_request(request) if get_bearer_token(request) else get_user_or_none(request)
    key = f"user {user.pk}" if user else get_client_address(request)
    limit, period = settings.TEAHOUSE_SUGGESTIONS_PER_MINUTE, timedelta(minutes=1)
    message = _("You may ask the computer %(limit)d times a minute. Wait a little.")
    Throttle(f"suggestions:{key}", limit, period).consume_or_deny("too_many_suggestions", message)
