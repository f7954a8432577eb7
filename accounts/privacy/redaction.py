"""Remove a deleted player's names from free text, the audit trail and the ledger's notes."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import Any

import regex
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import Model

from accounts.models import LedgerEntry, User

PLACEHOLDER_PREFIX = "#"
# Leaves out the scripts that put no space between words: there a name may touch any letter.
_WORD_CHARACTER = r"[[\p{L}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]]"
# The audit trail's "Rename → new name: reason". No name contains a colon.
_RENAME_MESSAGE = regex.compile(r"^[^:]*→ ([^:]+):")


def get_placeholder_name(user_id: int) -> str:
    """Return the name shown for a deleted player. No real name may contain #."""
    return f"{PLACEHOLDER_PREFIX}{user_id}"


class Redactor:
    """Replaces users' names in free text, in any letter case, where they stand as a whole word."""

    def __init__(self, names: Mapping[int, Iterable[str]], other_names: Iterable[str] = ()) -> None:
        """`names` is by user id. `other_names` stay whole, even if they contain one of those."""
        self._users = {name.lower(): user for user in names for name in names[user]}
        self._other_names = other_names

    def __call__(self, text: str) -> str:
        # Compiling the pattern takes milliseconds, and most text names nobody.
        lower = text.lower()
        is_named = any(name in lower for name in self._users)
        return self._pattern.sub(self._replace, text) if is_named else text

    @cached_property
    def _pattern(self) -> "regex.Pattern[str]":
        # A single character is more often a word than a name, unless it starts a "name: line".
        patterns = [
            _build_whole_word_pattern(name) if len(name) > 1 else f"^{regex.escape(name)}(?=: )"
            for name in sorted({*self._users, *self._other_names}, key=len, reverse=True)
        ]
        return regex.compile("|".join(patterns), regex.V1 | regex.IGNORECASE)

    def _replace(self, found: "regex.Match[str]") -> str:
        user = self._users.get(found[0].lower())
        return found[0] if user is None else get_placeholder_name(user)


def _build_whole_word_pattern(name: str) -> str:
    before = f"(?<!{_WORD_CHARACTER}|#)" if regex.match(_WORD_CHARACTER, name[0], regex.V1) else ""
    after = f"(?!{_WORD_CHARACTER})" if regex.match(_WORD_CHARACTER, name[-1], regex.V1) else ""
    return before + regex.escape(name) + after


def find_names_in_audit_trail(user_id: int) -> set[str]:
    """Return the names that the user had when an admin acted on them, or got from one."""
    entries = _get_audit_entries(User, [user_id])
    renames = (name for entry in entries for name in _RENAME_MESSAGE.findall(entry.change_message))
    return {*renames, *(entry.object_repr for entry in entries)} - {get_placeholder_name(user_id)}


def redact_admin_notes(
    user_id: int, names: Collection[str], about: Mapping[type[Model], Collection[Any]]
) -> None:
    """Redact what admins wrote about the user, and about the rows whose keys are in `about`.

    Notes about anything else stay, or anyone could blank a word there by taking it as a name.
    """
    redact = Redactor({user_id: names})
    subjects: list[tuple[type[Model], Collection[Any]]] = [(User, [user_id]), *about.items()]
    entries = [entry for model, keys in subjects for entry in _get_audit_entries(model, keys)]
    noted = LedgerEntry.objects.filter(admin__isnull=False).exclude(note="")
    matches = noted.filter(user=user_id).exclude(match=None).values("match")
    notes = {*noted.filter(user=user_id), *noted.filter(match__in=matches)}
    for entry in entries:
        entry.object_repr = redact(entry.object_repr)[:200]
        entry.change_message = redact(entry.change_message)
    for note in notes:
        note.note = redact(note.note)[:200]
    if entries or notes:
        with transaction.atomic():
            LogEntry.objects.bulk_update(entries, ["object_repr", "change_message"])
            LedgerEntry.objects.bulk_update(notes, ["note"])


def _get_audit_entries(model: type[Model], keys: Collection[Any]) -> list[LogEntry]:
    entries = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(model))
    return list(entries.filter(object_id__in=[str(key) for key in keys]))
