"""The consumer of `/ws/tournaments/<code>`, which keeps a tournament's pages up to date."""

from collections.abc import Collection
from contextlib import suppress

from django.http import HttpRequest

from accounts.exceptions import Denied
from game.live_pages.chat import ChatRenderer, list_latest_lines
from game.live_pages.consumer import LivePageConsumer, Versions
from game.live_pages.reader import Reader
from game.sockets import handshake
from tournaments import selectors
from tournaments.models import Tournament
from tournaments.web.sections import SectionRenderer


class TournamentPage:
    _sections: SectionRenderer
    _chat: ChatRenderer

    def __init__(self, key: int) -> None:
        self._key = key

    @staticmethod
    def read_versions(keys: Collection[int]) -> dict[int, Versions]:
        rows = Tournament.objects.filter(pk__in=keys).values_list("pk", "version", "chat_version")
        return {key: {"tournament": version, "chat": chat} for key, version, chat in rows}

    def load(self, parts: Collection[str]) -> None:
        if "tournament" in parts:
            tournament = Tournament.objects.get(pk=self._key)
            self._sections = SectionRenderer(selectors.load_overview(tournament))
        tournament = self._sections.tournament
        self._chat = ChatRenderer(tournament, list_latest_lines(tournament.chat.all()))

    def render(self, reader: Reader, parts: Collection[str]) -> dict[str, str]:
        sections = self._sections.render(reader) if "tournament" in parts else {}
        return self._chat.render(reader) | sections


class TournamentConsumer(LivePageConsumer):
    page_class = TournamentPage

    def identify(self, request: HttpRequest, code: str) -> tuple[int, Reader]:
        user = None
        with suppress(Denied):
            user = handshake.authenticate(request)
        tournament = selectors.find_tournament(request, user, code)
        return tournament.pk, Reader.load(user, selectors.can_manage(user, tournament))
