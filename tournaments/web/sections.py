"""Renders the parts of a tournament's page that change. The view and the socket both use this."""

from functools import lru_cache

from django.template.loader import render_to_string
from django.utils.translation import get_language

from game.live_pages.reader import Reader
from tournaments.overview import Overview
from tournaments.web.display import TournamentDisplay

_SHARED_SECTIONS = ("summary", "tables", "notices", "standings")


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
