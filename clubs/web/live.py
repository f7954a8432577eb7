"""The sections of a club's page that change, and the consumer of `/ws/clubs/<code>`."""

from collections.abc import Collection
from functools import lru_cache
from typing import Any

from django.db.models import Count, Sum
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.translation import get_language

from clubs import selectors
from clubs.boards import get_board, get_ladder, get_winners
from clubs.models import Club, ClubTable
from game.live_pages.chat import ChatRenderer, list_latest_lines
from game.live_pages.consumer import LivePageConsumer, Versions
from game.live_pages.reader import Reader
from game.rules import GAMES
from game.sockets import handshake
from tournaments.models import IS_UNFINISHED, Tournament
from tournaments.selectors import list_club_tournaments

MEMBERS_SHOWN, LADDER_SHOWN = 60, 5
_SHARED_SECTIONS = ("head", "tables", "board", "ladder", "roster")


class ClubPage:
    """Renders a club's sections. Each is rendered once for all the readers who see the same."""

    _chat: ChatRenderer

    def __init__(self, key: int) -> None:
        self._key = key
        self._context: dict[str, Any] = {"games": GAMES.values(), "first_game": next(iter(GAMES))}
        self._render_shared = lru_cache(self._render)

    @staticmethod
    def read_versions(keys: Collection[int]) -> dict[int, Versions]:
        clubs = list(Club.objects.filter(pk__in=keys))
        events = Tournament.objects.filter(club__in=[club.code for club in clubs])
        sums = events.values_list("club").annotate(Count("pk"), Sum("version"))
        event_versions = {code: rest for code, *rest in sums}
        # A table's `seq` would change with every move, which the page does not show.
        tables: dict[int, list[object]] = {club.pk: [] for club in clubs}
        rows = ClubTable.objects.filter(club__in=clubs).order_by("pk")
        for key, *shown in rows.values_list("club", "table", "table__phase", "table__seats"):
            tables[key].append(shown)
        return {
            club.pk: {
                "club": (club.version, event_versions.get(club.code)),
                "tables": tables[club.pk],
                "chat": club.chat_version,
            }
            for club in clubs
        }

    def load(self, parts: Collection[str] = ("club", "tables", "chat")) -> None:
        if "club" in parts:
            self._context |= _load_club(Club.objects.get(pk=self._key))
        club = self._context["club"]
        if "tables" in parts:
            tables = selectors.list_open_tables(club)
            self._context["tables"] = [(table, GAMES[table.game].title) for table in tables]
        if "chat" in parts:
            self._chat = ChatRenderer(club, list_latest_lines(club.chat.all()))
        self._render_shared.cache_clear()

    def render(self, reader: Reader, parts: Collection[str] = ()) -> dict[str, str]:
        language = get_language()
        if reader.is_television:
            return {"screen": self._render_shared("screen", language)}
        sections = {name: self._render_shared(name, language) for name in _SHARED_SECTIONS}
        for name in ("controls", "events"):
            sections[name] = self._render_shared(name, language, reader.can_manage)
        return sections | self._chat.render(reader)

    def _render(self, name: str, _language: str, is_organiser: bool = False) -> str:
        context: dict[str, Any] = self._context | {"is_organiser": is_organiser}
        ended_at = context["night"] and context["night"].ended_at
        # The last night's winner stays up until a table is opened for the next.
        if ended_at and any(table.created_at > ended_at for table, _title in context["tables"]):
            context |= {"board": [], "winners": []}
        return render_to_string(f"clubs/sections/{name}.html", context)


class ClubConsumer(LivePageConsumer):
    page_class = ClubPage

    def identify(self, request: HttpRequest, code: str) -> tuple[int, Reader]:
        user = handshake.authenticate(request)
        membership = selectors.find_membership(request, user, code)
        return membership.club_id, Reader.load(user, membership.is_organiser)


def _load_club(club: Club) -> dict[str, Any]:
    """Return what the sections show. `night` is tonight, or else the last one."""
    night, members = club.nights.order_by("pk").last(), selectors.list_members(club)
    board = get_board(night)
    return {
        "club": club,
        "night": night,
        "is_on": night and not night.ended_at,
        "board": board,
        "winners": get_winners(board) if night and night.ended_at else [],
        "ladder": get_ladder(club)[:LADDER_SHOWN],
        "members": list(members[:MEMBERS_SHOWN]),
        "member_count": members.count(),
        "tournaments": list(list_club_tournaments(club.code).filter(IS_UNFINISHED)),
    }
