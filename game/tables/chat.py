"""Posting a chat message, within the limits on length and rate."""

import re

from game.rules.refusal import Refusal, gettext_noop
from game.tables import events
from game.tables.pending_change import PendingChange
from game.tables.state import ConnectionInfo

# Control characters, and the bidirectional marks that would reverse the surrounding text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def strip_unprintable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text).strip()


def post_message(change: PendingChange, connection: ConnectionInfo, text: str) -> None:
    limits, text = change.limits, strip_unprintable(text)
    if not text:
        raise Refusal("chat_empty", gettext_noop("there is nothing to send"))
    if len(text) > limits.chat_characters:
        message = gettext_noop("a line of chat may have at most %(limit)d characters")
        raise Refusal("chat_too_long", message, limit=limits.chat_characters)
    since = change.now - limits.chat_seconds
    own = [line for line in change.table.chat if line.identity.user == connection.identity.user]
    if sum(line.at > since for line in own) >= limits.chat_lines:
        message = gettext_noop("you may send at most %(limit)d lines in %(seconds)d seconds")
        seconds = round(limits.chat_seconds)
        raise Refusal("chat_too_fast", message, limit=limits.chat_lines, seconds=seconds)
    change.add(events.ChatPosted(connection.identity, text))
