"""The table's consumer as the site routes it, with the features that share its socket."""

from contextlib import suppress

from django.db import Error
from django.http import HttpRequest

from friends.live.feed import get_feed
from friends.live.presence import get_presence_writer
from game.live.consumer import TableConsumer


class NotifyingTableConsumer(TableConsumer):
    """With `?notifications=1` it also does what `/ws/me` does, so a page needs only one socket."""

    _notified_user: int | None = None

    async def on_connect(self, request: HttpRequest) -> None:
        await super().on_connect(request)
        if request.GET.get("notifications") == "1":
            self._notified_user = self.session.user.identity.user
            get_presence_writer().add(self._notified_user)
            with suppress(Error):  # The match goes on without them.
                await get_feed().subscribe_page(self._notified_user, self)

    def on_disconnect(self) -> None:
        super().on_disconnect()
        if self._notified_user is not None:
            get_feed().unsubscribe(self._notified_user, self)
            get_presence_writer().remove(self._notified_user)
