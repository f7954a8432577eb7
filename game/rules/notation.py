"""Normalise moves as people type them."""

import unicodedata

# U+FE0E and U+FE0F follow a suit sign that was picked from an emoji keyboard.
_PUNCTUATION = str.maketrans(",、", "  ", "\ufe0e\ufe0f\ufeff\u200b")


def tidy(text: str) -> str:
    """Lower the case, convert full-width forms, and reduce commas and spaces to single spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PUNCTUATION).lower().split())
