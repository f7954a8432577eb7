"""What admins have set, as this process last read it."""

from collections.abc import Callable

from accounts.models import Announcement, SiteRules
from game.live.database import DatabaseExecutor
from game.sockets.frames import encode
from game.storage.limits import get_default_table_limits, load_table_limits
from game.tables import frames
from game.tables.limits import TableLimits


class Bulletin:
    def __init__(self, database: DatabaseExecutor, announce: Callable[[str], None]) -> None:
        self.limits = get_default_table_limits()
        self.filtered_words = ""
        self.announcements: list[str] = []
        self._database = database
        self._announce = announce
        self._is_read = False

    async def ready(self) -> None:
        if not self._is_read:
            await self.refresh()

    async def refresh(self) -> None:
        self.limits, self.filtered_words, announcements = await self._database.run(_read)
        for frame in announcements:
            if frame not in self.announcements:
                self._announce(frame)
        self.announcements, self._is_read = announcements, True


def _read() -> tuple[TableLimits, str, list[str]]:
    rules, showing = SiteRules.current(), Announcement.objects.showing()
    announcements = [encode(frames.Announcement(row.pk, row.text)) for row in showing]
    return load_table_limits(rules), rules.filtered_words, announcements
