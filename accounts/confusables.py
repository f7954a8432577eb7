"""Detect names and letters that can pass for others, following Unicode's UTS 39.

confusable_homoglyphs is slow to import, so it is imported only when a letter needs it.
"""

import unicodedata
from functools import lru_cache

import regex

_ALLOWED_SCRIPT_SETS = (
    ("Latin", "Han", "Bopomofo"),
    ("Latin", "Han", "Hiragana", "Katakana"),
    ("Latin", "Han", "Hangul"),
)
# Below U+0180 lie the everyday alphabets of Europe, with the Turkish ı and the Icelandic þ.
_RARE_LATIN = regex.compile(r"(?=\p{Latin})[^\x00-\u017f]")
_ASCII_LETTER_OR_HAN = regex.compile(r"[A-Za-z\u4e00-\u9fff]")
_LETTER_OR_RADICAL = regex.compile(r"[\p{L}\p{Radical}]")
# The library misses most small capitals and boxed letters, so their Unicode names are used.
_NAMED_AS_LATIN = regex.compile(r"LATIN (?:LETTER SMALL CAPITAL|CAPITAL LETTER) ([A-Z])$")


def mixes_scripts(name: str) -> bool:
    if any(_is_written_in(name, *scripts) for scripts in _ALLOWED_SCRIPT_SETS):
        return False
    from confusable_homoglyphs.categories import unique_aliases

    return not any(_is_written_in(name, script) for script in unique_aliases(name))


def imitates_latin(name: str) -> bool:
    """Tell whether the name reads as plain Latin but is not, like "ɑdmin" or Cyrillic "сосо"."""
    if any(map(_has_ascii_lookalike, _RARE_LATIN.findall(name))):
        return True
    if any(_is_written_in(name, *scripts) for scripts in _ALLOWED_SCRIPT_SETS):
        return False
    return all(c.isascii() or _has_ascii_lookalike(c) for c in name if c.isalnum())


@lru_cache(maxsize=4096)
def get_plain_lookalike(character: str) -> str:
    """Return the ASCII letter or Chinese character that this one can pass for, or else itself.

    ASCII letters and Chinese characters are returned as they are: 土 and 士 are different words.
    """
    if _ASCII_LETTER_OR_HAN.match(character):
        return character
    if named := _NAMED_AS_LATIN.search(unicodedata.name(character, "")):
        return named[1]
    if not _LETTER_OR_RADICAL.match(character):
        return character
    cases = (character, character.upper(), character.lower())
    lookalikes = (lookalike for case in cases for lookalike in _get_lookalikes(case))
    return next(filter(_ASCII_LETTER_OR_HAN.fullmatch, lookalikes), character)


def _is_written_in(name: str, *scripts: str) -> bool:
    letters = "".join(rf"\p{{Script_Extensions={script}}}" for script in (*scripts, "Common"))
    return bool(regex.fullmatch(rf"[{letters}\p{{Script=Inherited}}]*", name))


def _has_ascii_lookalike(letter: str) -> bool:
    return any(len(c) == 1 and c.isascii() and c.isalnum() for c in _get_lookalikes(letter))


def _get_lookalikes(letter: str) -> list[str]:
    from confusable_homoglyphs.confusables import confusables_data

    return [lookalike["c"] for lookalike in confusables_data.get(letter, ())]
