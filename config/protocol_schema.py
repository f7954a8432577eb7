"""`/api/schema`: a JSON Schema made from the types that the server reads and writes."""

import json
import re
from functools import cache
from typing import Any, get_args, get_type_hints

import msgspec
from django.http import HttpRequest, HttpResponse

from accounts.api import views as accounts_api
from accounts.api.helpers import Problem, json_response
from accounts.api.preferences import Preferences
from accounts.notifications.views import NotificationsPage, ReadRequest
from clubs.web import api as clubs_api
from friends.live.feed import NotificationFrame, UnreadFrame
from friends.live.presence import PresenceFrame
from friends.push.views import PushRequest
from friends.web import api as friends_api
from game.records.format import Record
from game.rules import GAMES
from game.rules.options import MAX_OPTION_NUMBER, Option
from game.schemas import TableRequest
from game.sockets.frames import Error
from game.storage.results.rating_status import RatingStatus
from game.tables import commands, frames
from game.tables.state import Terms
from game.web import api as game_api
from game.web.replays.views import Position, Suggestions
from lobby.api import NewTable
from lobby.listing import TablesFrame, TablesPage
from lobby.live_game import LiveFrame
from lobby.quick_match.views import QuickAnswer, QuickRequest
from tournaments import api as tournaments_api
from tournaments.schemas import TournamentRequest

Schema = dict[str, Any]

HTTP_TYPES = [
    Problem,
    accounts_api.GuestRequest,
    accounts_api.NewGuest,
    accounts_api.Me,
    accounts_api.LedgerPage,
    accounts_api.LedgerEntries,
    accounts_api.BlockRequest,
    Preferences,
    NotificationsPage,
    ReadRequest,
    clubs_api.ClubDetail,
    clubs_api.ClubRequest,
    clubs_api.NewClub,
    friends_api.Contacts,
    friends_api.FriendAnswer,
    friends_api.FriendRequest,
    friends_api.Friends,
    friends_api.InvitationRequest,
    PushRequest,
    NewTable,
    game_api.Report,
    game_api.Results,
    RatingStatus,
    Position,
    QuickAnswer,
    QuickRequest,
    Record,
    Suggestions,
    TablesPage,
    TableRequest,
    TournamentRequest,
    tournaments_api.NewTournament,
    tournaments_api.RoundRequest,
    tournaments_api.TournamentDetail,
    tournaments_api.TournamentsPage,
]
USER_FRAMES = [NotificationFrame, UnreadFrame, PresenceFrame]

PUBLISHED_NAMES = {
    "TableRequest": "Wish",
    "GuestRequest": "GuestWish",
    "BlockRequest": "BlockWish",
    "LedgerEntryData": "Entry",
    "LedgerEntries": "Entries",
    "game.tables.state.Offer": "game.tables.model.Offer",
}
"""The protocol's name for each type that is named differently in Python."""


def schema_view(request: HttpRequest) -> HttpResponse:
    return json_response(build_protocol_schema())


@cache
def build_protocol_schema() -> Schema:
    sent, received = get_args(commands.Command), [Error, *frames.Frame.__subclasses__()]
    views = {game: get_type_hints(rules.view)["return"] for game, rules in GAMES.items()}
    types = [*sent, *received, *views.values(), *HTTP_TYPES, TablesFrame, LiveFrame, Terms]
    types += USER_FRAMES
    references, definitions = msgspec.json.schema_components(types, schema_hook=_describe_open_type)
    schema_of = dict(zip(types, references, strict=True))

    # The types leave a view and the options open, as only the game knows them.
    for game, rules in GAMES.items():
        definitions[f"{game}.View"] = schema_of[views[game]]
        options = {option.name: _describe_option(option) for option in rules.options}
        definitions[f"{game}.Options"] = {"properties": options}
    definitions["State"]["allOf"] = [
        {
            "if": _with_field("table", _is_game(game)),
            "then": _with_field("match", _with_field("view", _ref(f"{game}.View"))),
        }
        for game in GAMES
    ]
    for name in ("Terms", "TableRequest", "Record"):
        definitions[name]["properties"]["game"] = {"enum": list(GAMES)}
        definitions[name]["allOf"] = [
            {"if": _is_game(game), "then": _with_field("options", _ref(f"{game}.Options"))}
            for game in GAMES
        ]

    lobby_pong = {"type": "object", "required": ["type"], **_with_field("type", {"const": "pong"})}
    definitions |= {
        "Command": {"anyOf": [schema_of[kind] for kind in sent]},
        "Frame": {"anyOf": [schema_of[kind] for kind in received]},
        "LobbyFrame": {"anyOf": [*map(schema_of.get, (TablesFrame, LiveFrame, Error)), lobby_pong]},
        "UserFrame": {"anyOf": [*map(schema_of.get, (*USER_FRAMES, Error)), lobby_pong]},
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Teahouse protocol",
        **_ref("Frame"),
        "$defs": _publish(definitions),
    }


def _describe_open_type(kind: type) -> Schema:
    if kind is not object:
        raise NotImplementedError
    return {"description": "Depends on the game."}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _with_field(field: str, schema: Schema) -> Schema:
    return {"properties": {field: schema}}


def _is_game(game: str) -> Schema:
    return _with_field("game", {"const": game})


def _describe_option(option: Option) -> Schema:
    choices = {"enum": list(option.choices)}
    any_number = {"type": "integer", "minimum": 1, "maximum": MAX_OPTION_NUMBER}
    values = {"anyOf": [choices, any_number]} if option.takes_any_number else choices
    return {**values, "default": option.default}


def _publish(definitions: Schema) -> Any:
    """Use the protocol's type names, and JavaScript's anchors in patterns, as JSON Schema does."""
    text = json.dumps(definitions).replace(r"\\A", "^").replace(r"\\Z", "$")
    for name, published in PUBLISHED_NAMES.items():
        text = re.sub(f'(?<=["/]){re.escape(name)}(?=")', published, text)
    return json.loads(text)
