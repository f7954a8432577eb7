"""Table talk."""

import re

from game.rules.refusal import Refusal, gettext_noop
from game.tables import events
from game.tables.draft import Draft
from game.tables.model import Visit

# Control characters, and the marks that would reverse the text around a line.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text).strip()


def say(draft: Draft, visit: Visit, text: str) -> None:
    policy, text = draft.policy, printable(text)
    if not text:
        raise Refusal("chat_empty", gettext_noop("there is nothing to send"))
    if len(text) > policy.chat_characters:
        raise Refusal(
            "chat_too_long",
            gettext_noop("a line of chat may have at most %(limit)d characters"),
            limit=policy.chat_characters,
        )
    since = draft.now - policy.chat_seconds
    own = [line for line in draft.table.chat if line.person.user == visit.person.user]
    if sum(line.at > since for line in own) >= policy.chat_lines:
        raise Refusal(
            "chat_too_fast",
            gettext_noop("you may send at most %(limit)d lines in %(seconds)d seconds"),
            limit=policy.chat_lines,
            seconds=round(policy.chat_seconds),
        )
    draft.add(events.Said(visit.person, text))
