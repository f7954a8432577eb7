"""Find the admins' filtered words in any case or width, through gaps and look-alike letters."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.confusables import get_plain_lookalike
from accounts.models import SiteRules
from accounts.names import normalize_name, validate_name

_GAP = r"[\W_\u115f\u1160]*"
"""What may stand between a word's letters. The two Hangul fillers are invisible letters."""
_I_OR_L = "\u01c0"
"""Stands for any upright stroke, which can be read as either i or l."""
# Only inside a word, so that "100", "h10" and "I" stay what they are.
_DIGITS_AS_LETTERS = re.compile(r"(?<=[A-Za-z])[01|]+(?=[A-Za-z])|(?<=[a-z])I+")
_AS_LETTERS = str.maketrans("01|I", "o" + _I_OR_L * 3)

Normalizer = Callable[[str], list[str]]
"""Returns the normal form of each character of a text."""


def mask_filtered_words(text: str, filtered_words: str) -> str:
    """Replace each filtered word in the text with stars. `filtered_words` has one a line."""
    shown = list(text)
    # Both are needed, as a letter and its capital may have different look-alikes, or none.
    for normalize in (_normalize_case_and_width, _normalize_lookalikes):
        for index in _find_matched_indexes(text, filtered_words, normalize):
            shown[index] = "*"
    return "".join(shown)


def validate_no_filtered_words(text: str) -> None:
    if text and mask_filtered_words(text, SiteRules.current().filtered_words) != text:
        raise ValidationError(_("That contains a word which is not allowed here."))


def clean_player_name(name: str) -> str:
    """Return the name normalized. Raise ValidationError if it is invalid or has a filtered word."""
    name = normalize_name(name)
    validate_name(name)
    validate_no_filtered_words(name)
    return name


def _find_matched_indexes(text: str, filtered_words: str, normalize: Normalizer) -> Iterator[int]:
    if pattern := _compile_filter(filtered_words, normalize):
        # One character may become several, so each part keeps the index that it came from.
        parts = [(index, part) for index, normal in enumerate(normalize(text)) for part in normal]
        for found in pattern.finditer("".join(part for _index, part in parts)):
            yield from (index for index, _part in parts[found.start() : found.end()])


def _normalize_case_and_width(text: str) -> list[str]:
    return [unicodedata.normalize("NFKD", character).casefold() for character in text]


def _normalize_lookalikes(text: str) -> list[str]:
    text = _DIGITS_AS_LETTERS.sub(lambda found: found[0].translate(_AS_LETTERS), text)
    return ["".join(map(_to_lookalike, unicodedata.normalize("NFKD", c))).casefold() for c in text]


def _to_lookalike(character: str) -> str:
    lookalike = get_plain_lookalike(character)
    return _I_OR_L if lookalike == "l" != character else lookalike


@lru_cache(maxsize=4)
def _compile_filter(filtered_words: str, normalize: Normalizer) -> re.Pattern[str] | None:
    lines = ("".join(normalize(line)) for line in filtered_words.splitlines())
    words = {"".join(line.split()) for line in lines} - {""}
    longest_first = sorted(words, key=len, reverse=True)
    return re.compile("|".join(map(_build_word_pattern, longest_first))) if words else None


def _build_word_pattern(word: str) -> str:
    """Return a word's regex. A Latin word must stand alone, as harmless ones may contain it."""
    letters = (f"[{c}{_I_OR_L}]" if c in "il" else re.escape(c) for c in word)
    # Allowing gaps beside punctuation would make the regex backtrack without end.
    inside = (_GAP if word.isalnum() else "").join(letters)
    before = f"(?<![a-z{_I_OR_L}])" if re.match("[a-z]", word) else ""
    after = f"(?![a-z{_I_OR_L}])" if re.match("[a-z]", word[-1]) else ""
    return before + inside + after
