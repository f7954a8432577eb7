"""Build the replay page, for a match that was played here or for an uploaded record."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import msgspec
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.authentication import get_user_or_none
from game.localization import describe_options, name_house_rules
from game.models import Match
from game.records.export import get_export_formats
from game.records.parsed_game import MAX_NAME_LENGTH
from game.records.text_input import replace_unprintable
from game.selectors import Player, get_match_players
from game.web.replays.replay import Replay, build_replay, parse_replay
from game.web.upload_report import get_seat_names
from game.web.views import build_share_link

Context: TypeAlias = dict[str, Any]


def read_posted_record(request: HttpRequest) -> tuple[Replay, list[str]]:
    """Return a form's record, and the names of its players. Raises Denied."""
    replay = parse_replay(request.POST.get("record", ""))
    names = request.POST.getlist("name")[: replay.seats]
    return replay, [replace_unprintable(name[:MAX_NAME_LENGTH]) for name in names]


def build_match_context(request: HttpRequest, match: Match) -> Context:
    players, seat = get_match_players(match, get_user_or_none(request))
    # Nothing was at stake in a practice, one-screen or void match, whatever the table's terms say.
    stake = match.stake if match.results.filter(voided=False).exists() else 0
    return _build_context(build_replay(match.record or {}), players, seat, stake) | {
        "match": match,
        "link": build_share_link(request),
        "formats": list(get_export_formats(match.game)),
    }


def build_record_context(
    request: HttpRequest, replay: Replay, names: Sequence[str], query: str = ""
) -> Context:
    seat_names = get_seat_names(replay.rules, replay.options, names)
    players = [Player(name, None, bot=False, companion=False, program=False) for name in seat_names]
    return _build_context(replay, players, seat=0, stake=0) | {
        "link": build_share_link(request) + query,
        "query": query,
        "names": names,
        "record_json": msgspec.json.encode(replay.full_record).decode(),
    }


def render_replay(
    request: HttpRequest, context: Context, template: str = "game/replay.html"
) -> HttpResponse:
    response = render(request, template, context)
    response["X-Robots-Tag"] = "noindex"
    return response


def _build_context(replay: Replay, players: list[Player], seat: int, stake: int) -> Context:
    data = {
        "record": replay.record,
        "steps": replay.build_steps(),
        "scores": replay.scores,
        "ending": replay.ending,
        "players": players,
        "seat": seat,
        "stake": stake,
    }
    return {
        "rules": replay.rules,
        "rules_name": name_house_rules(replay.rules, replay.options),
        "options": describe_options(replay.rules, replay.options),
        "replay": msgspec.to_builtins(data),
    }
