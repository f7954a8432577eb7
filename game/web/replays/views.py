from typing import Any, TypedDict
from uuid import UUID

import msgspec
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.api.endpoints import RequestBody, json_response, parse_body
from accounts.authentication import get_user_or_none
from accounts.exceptions import Denied
from accounts.guests import get_user_or_create_guest
from game.records.export import get_export_formats
from game.records.parsed import MAX_NAME_LENGTH
from game.tables.frames import Player
from game.tables.state import Level
from game.translation import describe_options
from game.web.api import finished_match
from game.web.replays import advice, links
from game.web.replays.players import get_players, strangers
from game.web.replays.practice import open_practice
from game.web.replays.replay import Replay, build_replay, parse_replay, parse_unfinished_replay
from game.web.upload_results import get_seat_names
from game.web.views import build_share_link


class Position(RequestBody):
    record: msgspec.Raw
    level: Level = "hard"


class Suggestions(TypedDict):
    moves: list[str]
    plain: bool


class _Resumption(msgspec.Struct):
    record: str
    seat: int
    level: Level = "normal"


@require_safe
@never_cache
def match_page(request: HttpRequest, match_id: UUID) -> HttpResponse:
    match = finished_match(str(match_id))
    players, seat = get_players(match, get_user_or_none(request))
    context = {
        "match": match,
        "link": build_share_link(request),
        "formats": list(get_export_formats(match.game)),
    }
    # Practice, one screen and void matches have no results that stand, whatever the table's stake.
    stake = match.stake if match.results.filter(voided=False).exists() else 0
    return _page(request, build_replay(match.record or {}), players, seat, stake, context)


@never_cache
def record_page(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        script = parse_replay(request.POST.get("record", ""))
        names = [name[:MAX_NAME_LENGTH] for name in request.POST.getlist("name")[: script.seats]]
    elif "game" in request.GET:
        script, names = links.unpack(request.GET["game"])
    else:
        return redirect("upload_records")
    players = strangers(get_seat_names(script.rules, script.options, names))
    query = f"?game={links.pack(script, names)}"
    context = {"link": build_share_link(request) + query, "query": query}
    return _page(request, script, players, 0, 0, context)


@require_POST
def play_on(request: HttpRequest) -> HttpResponse:
    try:
        form = msgspec.convert(request.POST.dict(), _Resumption, strict=False)
    except msgspec.ValidationError as error:
        message = _("The request cannot be read: %(detail)s") % {"detail": str(error)[:200]}
        raise Denied("bad_request", message) from None
    script = parse_unfinished_replay(form.record)
    table = open_practice(get_user_or_create_guest(request), script, form.seat, form.level)
    return redirect("table", table.code)


def suggestions(request: HttpRequest) -> HttpResponse:
    advice.count_question(request)
    position = parse_body(request, Position)
    script = parse_unfinished_replay(bytes(position.record).decode(errors="replace"))
    moves, plain = advice.suggest(script, position.level)
    return json_response(Suggestions(moves=moves, plain=plain))


def deals_page(request: HttpRequest) -> HttpResponse:
    return render(request, "game/deals.html")


def _page(
    request: HttpRequest,
    script: Replay,
    players: list[Player],
    seat: int,
    stake: int,
    context: dict[str, Any],
) -> HttpResponse:
    replay = {
        "record": script.as_record(),
        "steps": script.steps(),
        "scores": script.scores,
        "ending": script.ending,
        "players": players,
        "seat": seat,
        "stake": stake,
    }
    context |= {
        "rules": script.rules,
        "options": describe_options(script.rules, script.options),
        "replay": msgspec.to_builtins(replay),
    }
    response = render(request, "game/replay.html", context)
    response["X-Robots-Tag"] = "noindex"
    return response
