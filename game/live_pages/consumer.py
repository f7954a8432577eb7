"""The base of the consumers that keep a page's sections up to date.

Twice a second, a worker reads the versions of all the pages that have a reader on it. One that has
changed is loaded once for all its readers, and each gets the sections that differ.
"""

import asyncio
import time
from collections.abc import Collection, Mapping
from datetime import datetime
from functools import partial
from typing import ClassVar, Protocol

import msgspec
from django.http import HttpRequest
from django.utils import timezone, translation

from accounts.authentication import get_users_to_recheck
from accounts.exceptions import Denied
from game import services
from game.live_pages.reader import Reader
from game.sockets import handshake
from game.sockets.base_consumer import BaseConsumer
from game.sockets.frames import encode
from game.sockets.worker import per_worker

POLL_SECONDS = 0.5
PAUSE_SECONDS_PER_READER = 0.005
"""A full hall is brought up to date less often, which leaves the worker to the moves."""
CLOSE_DELETED = 4404

Versions = Mapping[str, object]
"""A value for each part of a page, which changes when the part does."""


class Sections(msgspec.Struct, tag="sections"):
    now: datetime
    sections: dict[str, str]
    """The HTML of each section that has changed."""


class LivePage(Protocol):
    """One tournament's or club's page. Its methods run on a database thread."""

    def __init__(self, key: int) -> None: ...

    @staticmethod
    def read_versions(keys: Collection[int]) -> dict[int, Versions]:
        """Return the versions of those pages that still exist."""

    def load(self, parts: Collection[str]) -> None:
        """Read these parts from the database again."""

    def render(self, reader: Reader, parts: Collection[str]) -> dict[str, str]:
        """Return the reader's sections that depend on these parts, in the active language."""


class LivePageConsumer(BaseConsumer):
    """Only sends. Whatever a reader does is an HTTP request, which is authenticated afresh."""

    page_class: ClassVar[type[LivePage]]

    def __init__(self) -> None:
        super().__init__()
        self.reader = Reader()
        self.versions: Versions = {}
        self._sent: dict[str, str] = {}
        self._feed: _Feed | None = None

    def identify(self, request: HttpRequest, code: str) -> tuple[int, Reader]:
        """Return the page's key and its reader, or raise Denied."""
        raise NotImplementedError

    async def on_connect(self, request: HttpRequest) -> None:
        key, self.reader = await services.run_query(self._identify)
        found = await services.run_query(partial(self.page_class.read_versions, [key]))
        by_class = _get_feeds()
        if self.page_class not in by_class:
            by_class[self.page_class] = _Feeds(self.page_class)
        self._feed = by_class[self.page_class].add(key, self)
        await self._feed.update(found.get(key), [self])

    async def on_frame(self, text: str) -> None:
        """Answer any frame as a `ping`, which is the only command here."""
        self.send_soon('{"type": "pong"}')

    def on_disconnect(self) -> None:
        if self._feed:
            self._feed.consumers.discard(self)

    async def recheck(self) -> None:
        """Apply a ban, a logout, a block, or a change of what the reader may see."""
        try:
            _key, reader = await services.run_query(self._identify)
        except Denied as error:
            self.reject(error)
            return
        if reader != self.reader:
            self.reader, self.versions = reader, {}

    def send_sections(self, sections: dict[str, str]) -> None:
        changed = {name: html for name, html in sections.items() if self._sent.get(name) != html}
        if changed:
            self._sent |= changed
            # msgspec refuses Django's SafeString, and `str()` would leave it one.
            plain = {name: str.__str__(html) for name, html in changed.items()}
            self.send_soon(encode(Sections(timezone.now(), plain)))

    def _identify(self) -> tuple[int, Reader]:
        request = handshake.build_request(self.scope)
        with translation.override(self.language):
            key, reader = self.identify(request, self.scope["url_route"]["kwargs"]["code"])
        is_television = request.GET.get("television") == "1"
        return key, Reader(reader.user_id, is_television=True) if is_television else reader


class _Feed:
    """One page's readers on this worker."""

    def __init__(self, page: LivePage) -> None:
        self.consumers: set[LivePageConsumer] = set()
        self.due_at = 0.0
        self._page = page
        self._versions: Versions = {}
        self._updating = asyncio.Lock()

    async def update(
        self, versions: Versions | None, consumers: Collection[LivePageConsumer]
    ) -> None:
        """Bring these consumers up to the given versions. None is a page that has been deleted."""
        if versions is None:
            for consumer in consumers:
                consumer.close_soon(CLOSE_DELETED)
            return
        async with self._updating:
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
        self, versions: Versions, consumers: Collection[LivePageConsumer]
    ) -> list[dict[str, str]]:
        if parts := _list_changed(self._versions, versions):
            self._page.load(parts)
        self._versions = versions
        return [self._render_for(consumer) for consumer in consumers]

    def _render_for(self, consumer: LivePageConsumer) -> dict[str, str]:
        parts = _list_changed(consumer.versions, self._versions)
        with translation.override(consumer.language):
            return self._page.render(consumer.reader, parts)


class _Feeds:
    """This worker's pages of one kind."""

    def __init__(self, page_class: type[LivePage]) -> None:
        self._page_class = page_class
        self._feeds: dict[int, _Feed] = {}
        self._rechecked_at = timezone.now()
        services.repeat_in_background(self._poll, seconds=POLL_SECONDS)

    def add(self, key: int, consumer: LivePageConsumer) -> _Feed:
        feed = self._feeds.setdefault(key, _Feed(self._page_class(key)))
        feed.consumers.add(consumer)
        return feed

    async def _poll(self) -> None:
        self._feeds = {key: feed for key, feed in self._feeds.items() if feed.consumers}
        await self._recheck_changed_users()
        due = {key: feed for key, feed in self._feeds.items() if feed.due_at <= time.monotonic()}
        read = partial(self._page_class.read_versions, due)
        found = await services.run_query(read) if due else {}
        for key, feed in due.items():
            await feed.update(found.get(key), feed.consumers)

    async def _recheck_changed_users(self) -> None:
        started_at, since = timezone.now(), self._rechecked_at - handshake.RECHECK_OVERLAP
        if consumers := [each for feed in self._feeds.values() for each in feed.consumers]:
            changed = await services.run_query(partial(get_users_to_recheck, since))
            for consumer in consumers:
                if consumer.reader.user_id in changed and not consumer.is_closing:
                    await consumer.recheck()
        self._rechecked_at = started_at


@per_worker
def _get_feeds() -> dict[type[LivePage], _Feeds]:
    return {}


def _list_changed(before: Versions, after: Versions) -> set[str]:
    return {part for part, version in after.items() if before.get(part) != version}
