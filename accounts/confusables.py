"""Names and letters that can pass for others, after Unicode's UTS 39.

confusable_homoglyphs reads its tables on import, so it waits for a letter that needs them.
"""

import unicodedata
from functools import lru_cache

import regex

_MIXTURES = (
    ("Latin", "Han", "Bopomofo"),
    ("Latin", "Han", "Hiragana", "Katakana"),
    ("Latin", "Han", "Hangul"),
)
# Below U+0180 lie the everyday alphabets of Europe, with the Turkish ı and the Icelandic þ.
_RARE_LATIN = regex.compile(r"(?=\p{Latin})[^\x00-\u017f]")
_ORDINARY = regex.compile(r"[A-Za-z\u4e00-\u9fff]")
_LETTER_OR_RADICAL = regex.compile(r"[\p{L}\p{Radical}]")
# The library pairs most small capitals, and letters in black shapes, with no plain letter.
_NAMED_AS_LATIN = regex.compile(r"LATIN (?:LETTER SMALL CAPITAL|CAPITAL LETTER) ([A-Z])$")


def mixes_scripts(name: str) -> bool:
    if any(_is_written_in(name, *scripts) for scripts in _MIXTURES):
        return False
    from confusable_homoglyphs.categories import unique_aliases

    return not any(_is_written_in(name, script) for script in unique_aliases(name))


def imitates_latin(name: str) -> bool:
    """As "ɑdmin" does with one phonetic letter, and "сосо" with nothing but Cyrillic ones."""
    if any(map(_has_ascii_twin, _RARE_LATIN.findall(name))):
        return True
    if any(_is_written_in(name, *scripts) for scripts in _MIXTURES):
        return False
    return all(c.isascii() or _has_ascii_twin(c) for c in name if c.isalnum())


@lru_cache(maxsize=4096)
def ordinary_twin(character: str) -> str:
    """Return the ASCII letter or Chinese character that this one can pass for, or else itself.

    Those never stand for each other: 土 and 士 look alike, and are different words.
    """
    if _ORDINARY.match(character):
        return character
    if named := _NAMED_AS_LATIN.search(unicodedata.name(character, "")):
        return named[1]
    if not _LETTER_OR_RADICAL.match(character):
        return character
    twins = (*_twins(character), *_twins(character.upper()), *_twins(character.lower()))
    return next(filter(_ORDINARY.fullmatch, twins), character)


def _is_written_in(name: str, *scripts: str) -> bool:
    letters = "".join(rf"\p{{Script_Extensions={script}}}" for script in (*scripts, "Common"))
    return bool(regex.fullmatch(rf"[{letters}\p{{Script=Inherited}}]*", name))


def _has_ascii_twin(letter: str) -> bool:
    return any(len(twin) == 1 and twin.isascii() and twin.isalnum() for twin in _twins(letter))


def _twins(letter: str) -> list[str]:
    from confusable_homoglyphs.confusables import confusables_data

    return [twin["c"] for twin in confusables_data.get(letter, ())]
