"""The admins' list of words, found in any case or width, through gaps and look-alike letters."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.confusables import ordinary_twin
from accounts.models import SiteRules

_GAP = r"[\W_\u115f\u1160]*"
"""The last two count as letters, and draw nothing."""
_STROKE = "\u01c0"
"""A letter that is one upright line, and so stands for both i and l."""
# Only inside a word, so that "100", "h10" and "I" stay what they are.
_DIGITS_AS_LETTERS = re.compile(r"(?<=[A-Za-z])[01|]+(?=[A-Za-z])|(?<=[a-z])I+")
_AS_LETTERS = str.maketrans("01|I", "o" + _STROKE * 3)

Reading = Callable[[str], list[str]]
"""Gives, for each character of a text, the characters that it is read as."""


def mask_filtered_words(text: str, filtered_words: str) -> str:
    shown = list(text)
    # Both, as a letter's capital may look like another letter than it does, or like none.
    for read in (_as_written, _as_it_looks):
        for index in _matched(text, filtered_words, read):
            shown[index] = "*"
    return "".join(shown)


def validate_no_filtered_words(text: str) -> None:
    if text and mask_filtered_words(text, SiteRules.current().filtered_words) != text:
        raise ValidationError(_("That contains a word which is not allowed here."))


def _matched(text: str, filtered_words: str, read: Reading) -> Iterator[int]:
    if pattern := _pattern(filtered_words, read):
        # One character may be read as several, so each remembers where it came from.
        parts = [(index, part) for index, reading in enumerate(read(text)) for part in reading]
        for found in pattern.finditer("".join(part for _index, part in parts)):
            yield from (index for index, _part in parts[found.start() : found.end()])


def _as_written(text: str) -> list[str]:
    return [unicodedata.normalize("NFKD", character).casefold() for character in text]


def _as_it_looks(text: str) -> list[str]:
    text = _DIGITS_AS_LETTERS.sub(lambda found: found[0].translate(_AS_LETTERS), text)
    return ["".join(map(_looks_like, unicodedata.normalize("NFKD", c))).casefold() for c in text]


def _looks_like(character: str) -> str:
    twin = ordinary_twin(character)
    return _STROKE if twin == "l" != character else twin


@lru_cache(maxsize=4)
def _pattern(filtered_words: str, read: Reading) -> re.Pattern[str] | None:
    words = {"".join("".join(read(line)).split()) for line in filtered_words.splitlines()} - {""}
    longest_first = sorted(words, key=len, reverse=True)
    return re.compile("|".join(map(_spelling, longest_first))) if words else None


def _spelling(word: str) -> str:
    """A Latin word must stand alone, as it may be part of a harmless one. Chinese has no spaces."""
    letters = (f"[{c}{_STROKE}]" if c in "il" else re.escape(c) for c in word)
    # A gap beside punctuation could match in many ways, and take for ever to fail.
    inside = (_GAP if word.isalnum() else "").join(letters)
    before = f"(?<![a-z{_STROKE}])" if re.match("[a-z]", word) else ""
    after = f"(?![a-z{_STROKE}])" if re.match("[a-z]", word[-1]) else ""
    return before + inside + after
