"""This worker's cache of the settings and announcements that admins edit."""

from collections.abc import Callable

from accounts.models import Announcement, SiteRules
from game.live.database import DatabaseExecutor
from game.sockets.frames import encode
from game.storage.limits import get_default_table_limits, load_table_limits
from game.tables import frames
from game.tables.limits import TableLimits


class SiteSettings:
    def __init__(self, database: DatabaseExecutor, on_announcement: Callable[[str], None]) -> None:
        self.limits = get_default_table_limits()
        self.filtered_words = ""
        self.announcements: list[str] = []
        """The current ones, as encoded frames."""
        self._database = database
        self._on_announcement = on_announcement
        self._is_loaded = False

    async def ensure_loaded(self) -> None:
        if not self._is_loaded:
            await self.refresh()

    async def refresh(self) -> None:
        self.limits, self.filtered_words, announcements = await self._database.run(_load_settings)
        for frame in announcements:
            if frame not in self.announcements:
                self._on_announcement(frame)
        self.announcements, self._is_loaded = announcements, True


def _load_settings() -> tuple[TableLimits, str, list[str]]:
    rules, rows = SiteRules.current(), Announcement.objects.showing()
    announcements = [encode(frames.Announcement(row.pk, row.text)) for row in rows]
    return load_table_limits(rules), rules.filtered_words, announcements
