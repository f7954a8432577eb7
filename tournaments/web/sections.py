"""Renders the parts of a tournament's page that change. The view and the socket both use this."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from django.template.loader import render_to_string
from django.utils.translation import get_language

from accounts.models import User
from accounts.moderation.blocking import get_blocked_ids
from tournaments.models import ChatLine, Tournament
from tournaments.overview import Overview
from tournaments.selectors import can_manage
from tournaments.web.display import TournamentDisplay

_SHARED_SECTIONS = ("summary", "tables", "notices", "standings")


@dataclass(frozen=True, slots=True)
class Reader:
    """What the sections need to know of whoever looks at them."""

    user_id: int | None = None
    can_manage: bool = False
    blocked_ids: frozenset[int] = frozenset()
    is_television: bool = False

    @classmethod
    def load(cls, user: User | None, tournament: Tournament) -> Self:
        if user is None:
            return cls()
        return cls(user.pk, can_manage(user, tournament), get_blocked_ids(user.pk))


class SectionRenderer:
    """Renders one version of a tournament. A shared section is rendered once for each language."""

    def __init__(self, overview: Overview) -> None:
        self.tournament = overview.tournament
        self._get_display = lru_cache(lambda _language: TournamentDisplay(overview))
        self._render_shared = lru_cache(lambda name, _language: self._render(name))

    @property
    def display(self) -> TournamentDisplay:
        return self._get_display(get_language())

    def render(self, reader: Reader, typed_name: str = "") -> dict[str, str]:
        """Return all of the reader's sections but the chat, in the active language."""
        if reader.is_television:
            return {"screen": self._render_shared("screen", get_language())}
        sections = {name: self._render_shared(name, get_language()) for name in _SHARED_SECTIONS}
        row = self.display.players_by_user.get(reader.user_id)
        own = {"row": row, "is_organiser": reader.user_id == self.tournament.organiser_id}
        table = row and self.display.find_own_table(row)
        sections["entry"] = self._render(
            "entry", reader=reader, table=table, typed_name=typed_name, **own
        )
        sections["controls"] = self._render("controls", **own) if reader.can_manage else ""
        return sections

    def _render(self, name: str, **context: object) -> str:
        context |= {"tournament": self.tournament, "display": self.display}
        return render_to_string(f"tournaments/sections/{name}.html", context)


class ChatRenderer:
    """Renders one version of a chat, once for all the readers who see the same lines."""

    def __init__(self, tournament: Tournament, lines: Sequence[ChatLine]) -> None:
        self._tournament, self._lines = tournament, lines
        self._speakers = frozenset(line.user_id for line in lines)
        self._render_shared = lru_cache(self._render)

    def render(self, reader: Reader) -> dict[str, str]:
        if reader.is_television:
            return {}
        return {"chat": self._render_shared(reader.blocked_ids & self._speakers, get_language())}

    def _render(self, blocked_ids: frozenset[int], _language: str) -> str:
        lines = [line for line in self._lines if line.user_id not in blocked_ids]
        context = {"tournament": self._tournament, "lines": lines}
        return render_to_string("tournaments/sections/chat.html", context)
