from datetime import timedelta
from typing import Any, TypedDict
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
from game.localization import describe_options, name_house_rules
from game.records.export import get_export_formats
from game.records.parsed_game import MAX_NAME_LENGTH
from game.selectors import Player, get_finished_match, get_match_players
from game.web.replays.replay import Replay, build_replay, decode_link, encode_link, parse_replay
from game.web.upload_report import get_seat_names
from game.web.views import build_share_link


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
    match = get_finished_match(str(match_id))
    players, seat = get_match_players(match, get_user_or_none(request))
    formats = list(get_export_formats(match.game))
    context = {"match": match, "link": build_share_link(request), "formats": formats}
    # Nothing was at stake in a practice, one-screen or void match, whatever the table's terms say.
    stake = match.stake if match.results.filter(voided=False).exists() else 0
    replay = build_replay(match.record or {})
    return _render_replay(request, replay, players, seat, stake, **context)


@never_cache
def uploaded_replay_page(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        replay = parse_replay(request.POST.get("record", ""))
        names = [name[:MAX_NAME_LENGTH] for name in request.POST.getlist("name")[: replay.seats]]
    elif "game" in request.GET:
        replay, names = decode_link(request.GET["game"])
    else:
        return redirect("upload_records")
    seat_names = get_seat_names(replay.rules, replay.options, names)
    players = [Player(name, None, bot=False, companion=False, program=False) for name in seat_names]
    query = f"?game={encode_link(replay, names)}"
    link = build_share_link(request) + query
    return _render_replay(request, replay, players, seat=0, stake=0, link=link, query=query)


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


def _render_replay(
    request: HttpRequest, replay: Replay, players: list[Player], seat: int, stake: int, **page: Any
) -> HttpResponse:
    data = {
        "record": replay.record,
        "steps": replay.build_steps(),
        "scores": replay.scores,
        "ending": replay.ending,
        "players": players,
        "seat": seat,
        "stake": stake,
    }
    context = page | {
        "rules": replay.rules,
        "rules_name": name_house_rules(replay.rules, replay.options),
        "options": describe_options(replay.rules, replay.options),
        "replay": msgspec.to_builtins(data),
    }
    response = render(request, "game/replay.html", context)
    response["X-Robots-Tag"] = "noindex"
    return response
