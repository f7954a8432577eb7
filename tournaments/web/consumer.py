"""The consumer of `/ws/tournaments/<code>`, which keeps a tournament's pages up to date.

Twice a second, one query reads the versions of all the tournaments with a reader on this worker.
One that has changed is loaded once for all its readers, and each gets the sections that differ.
"""

import asyncio
import time
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from functools import cache, partial
from typing import NamedTuple

import msgspec
from django.http import HttpRequest
from django.utils import timezone, translation

from accounts.exceptions import Denied
from game import services
from game.sockets import handshake
from game.sockets.base_consumer import BaseConsumer
from game.sockets.frames import encode
from tournaments import selectors
from tournaments.models import Tournament
from tournaments.web.sections import ChatRenderer, Reader, SectionRenderer

POLL_SECONDS = 0.5
PAUSE_SECONDS_PER_READER = 0.005
"""A full hall is brought up to date less often, which leaves the worker to the moves."""
CLOSE_DELETED = 4404


class Sections(msgspec.Struct, tag="sections"):
    now: datetime
    sections: dict[str, str]
    """The HTML of each section that has changed."""


class Versions(NamedTuple):
    tournament: int
    chat: int


class TournamentConsumer(BaseConsumer):
    """Only sends. Whatever a reader does is an HTTP request, which is authenticated afresh."""

    def __init__(self) -> None:
        super().__init__()
        self.reader = Reader()
        self.versions = Versions(-1, -1)
        self._sent: dict[str, str] = {}
        self._feed: _Feed | None = None

    async def on_connect(self, request: HttpRequest) -> None:
        tournament = await services.run_query(partial(self._identify_reader, request))
        self._feed = _get_feeds(asyncio.get_running_loop()).add(tournament.pk, self)
        await self._feed.update(Versions(tournament.version, tournament.chat_version), [self])

    async def on_frame(self, text: str) -> None:
        """Answer any frame as a `ping`, which is the only command here."""
        self.send_soon('{"type": "pong"}')

    def on_disconnect(self) -> None:
        if self._feed:
            self._feed.consumers.discard(self)

    def send_sections(self, sections: dict[str, str]) -> None:
        changed = {name: html for name, html in sections.items() if self._sent.get(name) != html}
        if changed:
            self._sent |= changed
            # msgspec refuses Django's SafeString, and `str()` would leave it one.
            plain = {name: str.__str__(html) for name, html in changed.items()}
            self.send_soon(encode(Sections(timezone.now(), plain)))

    def _identify_reader(self, request: HttpRequest) -> Tournament:
        user, code = None, self.scope["url_route"]["kwargs"]["code"]
        with translation.override(self.language):
            with suppress(Denied):
                user = handshake.authenticate(request)
            tournament = selectors.find_tournament(request, user, code)
        is_television = request.GET.get("television") == "1"
        self.reader = Reader(is_television=True) if is_television else Reader.load(user, tournament)
        return tournament


class _Feed:
    """One tournament's readers on this worker."""

    _sections: SectionRenderer
    _chat: ChatRenderer

    def __init__(self, tournament_id: int) -> None:
        self.consumers: set[TournamentConsumer] = set()
        self.due_at = 0.0
        self._tournament_id = tournament_id
        self._versions = Versions(-1, -1)
        self._updating = asyncio.Lock()

    async def update(self, versions: Versions, consumers: Collection[TournamentConsumer]) -> None:
        """Bring these consumers up to the given versions, or later ones."""
        async with self._updating:
            versions = Versions(*map(max, versions, self._versions))
            if behind := [each for each in consumers if each.versions != versions]:
                rendered = await services.run_query(partial(self._render, versions, behind))
                for consumer, sections in zip(behind, rendered, strict=True):
                    consumer.versions = versions
                    consumer.send_sections(sections)
                    # Encoding for a whole hall at once would hold up the moves.
                    await asyncio.sleep(0)
                pause = PAUSE_SECONDS_PER_READER * len(behind)
                self.due_at = max(self.due_at, time.monotonic() + pause)

    def _render(
        self, versions: Versions, consumers: Collection[TournamentConsumer]
    ) -> list[dict[str, str]]:
        if versions.tournament != self._versions.tournament:
            tournament = Tournament.objects.get(pk=self._tournament_id)
            self._sections = SectionRenderer(selectors.load_overview(tournament))
        if versions != self._versions:
            tournament = self._sections.tournament
            self._chat = ChatRenderer(tournament, selectors.list_chat_lines(tournament))
        self._versions = versions
        return [self._render_for(consumer) for consumer in consumers]

    def _render_for(self, consumer: TournamentConsumer) -> dict[str, str]:
        with translation.override(consumer.language):
            sections = self._chat.render(consumer.reader)
            if consumer.versions.tournament != self._versions.tournament:
                sections |= self._sections.render(consumer.reader)
        return sections


class _Feeds:
    def __init__(self) -> None:
        self._feeds: dict[int, _Feed] = {}
        services.repeat_in_background(self._poll, seconds=POLL_SECONDS)

    def add(self, tournament_id: int, consumer: TournamentConsumer) -> _Feed:
        feed = self._feeds.setdefault(tournament_id, _Feed(tournament_id))
        feed.consumers.add(consumer)
        return feed

    async def _poll(self) -> None:
        self._feeds = {key: feed for key, feed in self._feeds.items() if feed.consumers}
        due = {key: feed for key, feed in self._feeds.items() if feed.due_at <= time.monotonic()}
        found = await services.run_query(partial(_read_versions, due)) if due else {}
        for key, feed in due.items():
            if key in found:
                await feed.update(found[key], feed.consumers)
            else:
                for consumer in feed.consumers:
                    consumer.close_soon(CLOSE_DELETED)


@cache
def _get_feeds(loop: asyncio.AbstractEventLoop) -> _Feeds:
    return _Feeds()


def _read_versions(ids: Collection[int]) -> dict[int, Versions]:
    rows = Tournament.objects.filter(pk__in=ids).values_list("pk", "version", "chat_version")
    return {key: Versions(version, chat_version) for key, version, chat_version in rows}
