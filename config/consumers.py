"""The table's consumer as the site routes it, with the features that share its socket."""

from contextlib import suppress

from django.db import Error
from django.http import HttpRequest

from friends.live.feed import get_feed
from game.live.consumer import TableConsumer


class NotifyingTableConsumer(TableConsumer):
    """With `?notifications=1` it also sends what `/ws/me` would, so a page needs one socket."""

    async def on_connect(self, request: HttpRequest) -> None:
        await super().on_connect(request)
        if request.GET.get("notifications") == "1":
            with suppress(Error):  # The match goes on without them.
                await get_feed().subscribe_page(self.session.user.identity.user, self)

    def on_disconnect(self) -> None:
        if hasattr(self, "session"):
            get_feed().unsubscribe(self.session.user.identity.user, self)
        super().on_disconnect()
