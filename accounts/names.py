"""Validate players' names, and tell when two names are the same."""

import unicodedata

import regex
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.confusables import imitates_latin, mixes_scripts

MAX_NAME_LENGTH = 30

_ALLOWED = regex.compile(r"(?:\p{L}[\p{Mn}\p{Mc}]*|[\p{N} _.'@+·-])+")
# Some of these count as letters or marks. A combining dot on i or j hides in the letter's own dot.
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cf}]|[ij]\u0307")
# Vietnamese puts two marks on a letter, and Tibetan up to four.
_STACKED_MARKS = regex.compile(r"(\p{Mn})\1|\p{Mn}{5}|[\p{Latin}\p{Han}]\p{Mn}{3}")


def normalize_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).split())


def make_name_key(name: str) -> str:
    """Return the form in which names are compared, which ignores case and width."""
    return normalize_name(normalize_name(name).casefold())


def validate_name(name: str) -> None:
    name = normalize_name(name)
    if len(name) > MAX_NAME_LENGTH:
        error = _("A name may have at most %(limit)d characters.") % {"limit": MAX_NAME_LENGTH}
    elif _INVISIBLE.search(name):
        error = _("That name has an invisible character. Type it again, without pasting.")
    elif not _ALLOWED.fullmatch(name) or not any(c.isalnum() for c in name):
        error = _("Make the name of letters in any script, digits, spaces and _ - . ' @ +")
    elif _STACKED_MARKS.search(unicodedata.normalize("NFD", name)):
        error = _("That name piles too many marks on one letter.")
    elif mixes_scripts(name):
        error = _(
            "That name mixes scripts whose letters can look alike. "
            "Keep to one script, or mix Chinese, Japanese or Korean with Latin."
        )
    elif imitates_latin(name):
        error = _("That name uses look-alikes of Latin letters, and could pass for another name.")
    else:
        return
    raise ValidationError(error)
