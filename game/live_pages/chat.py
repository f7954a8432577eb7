"""A page's chat, under the same limits and moderation as a table's.

Each app has its own model of a line, with `user`, `text`, `created_at` and `reported_by`.
"""

from collections.abc import Sequence
from datetime import timedelta
from functools import lru_cache
from typing import Any, TypeVar

from django.conf import settings
from django.db.models import Model, QuerySet
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from accounts.api.helpers import RequestBody
from accounts.exceptions import Denied
from accounts.models import SiteRules, User
from accounts.moderation.word_filter import mask_filtered_words
from accounts.privacy.redaction import Redactor
from game.live_pages.reader import Reader
from game.schemas import strip_unprintable

LINES_SHOWN = 50

Line = TypeVar("Line", bound=Model)


class ChatRequest(RequestBody):
    text: str


def clean_line(user: User, typed: str) -> str:
    """Return the text to store, or raise Denied."""
    if not (text := strip_unprintable(typed)):
        raise Denied("chat_empty", _("There is nothing to send."))
    if len(text) > (limit := settings.TEAHOUSE_CHAT_CHARACTERS):
        message = _("A line of chat may have at most %(limit)d characters.")
        raise Denied("chat_too_long", message % {"limit": limit})
    if user.is_muted:
        raise Denied("muted", _("You cannot chat while you are muted."), 403)
    return text


def require_below_rate_limit(chat: QuerySet[Any], user: User) -> None:
    limit, seconds = settings.TEAHOUSE_CHAT_LINES, settings.TEAHOUSE_CHAT_SECONDS
    since = timezone.now() - timedelta(seconds=seconds)
    if chat.filter(user=user, created_at__gt=since).count() >= limit:
        message = _("You may send at most %(limit)d lines in %(seconds)d seconds.")
        raise Denied("chat_too_fast", message % {"limit": limit, "seconds": seconds}, 429)


def report_line(chat: QuerySet[Any], user: User, line_id: int) -> None:
    """Mark a line for the site's admins."""
    if (line := chat.filter(pk=line_id).first()) is None:
        raise Denied("no_such_line", _("That line of chat is no longer there."), 404)
    line.reported_by.add(user)


def list_latest_lines(chat: QuerySet[Line]) -> list[Line]:
    """Return the latest lines, oldest first, with filtered words masked."""
    lines: list[Any] = list(chat.select_related("user").order_by("-pk")[:LINES_SHOWN])
    filtered_words = SiteRules.current().filtered_words
    for line in lines:
        line.text = mask_filtered_words(line.text, filtered_words)
    return lines[::-1]


def erase_speaker(chat: QuerySet[Any], user: User) -> None:
    """Delete the user's lines, and take their name out of the others."""
    redact = Redactor({user.pk: [user.username]})
    chat.filter(user=user).delete()
    for line in chat.all():
        if (text := redact(line.text)) != line.text:
            chat.filter(pk=line.pk).update(text=text)


class ChatRenderer:
    """Renders one version of a chat, once for all the readers who see the same lines."""

    def __init__(self, subject: Model, lines: Sequence[Any]) -> None:
        """`subject` is the tournament or the club."""
        self._subject, self._lines = subject, lines
        self._speakers = frozenset(line.user_id for line in lines)
        self._render_shared = lru_cache(self._render)

    def render(self, reader: Reader) -> dict[str, str]:
        if reader.is_television:
            return {}
        return {"chat": self._render_shared(reader.blocked_ids & self._speakers, get_language())}

    def _render(self, blocked_ids: frozenset[int], _language: str) -> str:
        lines = [line for line in self._lines if line.user_id not in blocked_ids]
        return render_to_string("live_pages/lines.html", {"subject": self._subject, "lines": lines})
