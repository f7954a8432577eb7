"""What a player may be called, and when two names are the same."""

import unicodedata

import regex
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.confusables import imitates_latin, mixes_scripts

LONGEST_NAME = 30

_ALLOWED = regex.compile(r"(?:\p{L}[\p{Mn}\p{Mc}]*|[\p{N} _.'@+·-])+")
# Some of these count as letters and marks. A dot above an i or a j lands on its own dot.
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cf}]|[ij]\u0307")
# Vietnamese puts two marks on a letter, and Tibetan up to four.
_STACKED = regex.compile(r"(\p{Mn})\1|\p{Mn}{5}|[\p{Latin}\p{Han}]\p{Mn}{3}")


def tidy_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).split())


def name_key(name: str) -> str:
    return tidy_name(tidy_name(name).casefold())


def validate_name(name: str) -> None:
    if fault := _fault(tidy_name(name)):
        raise ValidationError(fault)


def _fault(name: str) -> str | None:
    if len(name) > LONGEST_NAME:
        return _("A name may have at most %(limit)d characters.") % {"limit": LONGEST_NAME}
    if _INVISIBLE.search(name):
        return _("That name has an invisible character. Type it again, without pasting.")
    if not _ALLOWED.fullmatch(name) or not any(c.isalnum() for c in name):
        return _("Make the name of letters in any script, digits, spaces and _ - . ' @ +")
    if _STACKED.search(unicodedata.normalize("NFD", name)):
        return _("That name piles too many marks on one letter.")
    if mixes_scripts(name):
        return _(
            "That name mixes scripts whose letters can look alike. "
            "Keep to one script, or mix Chinese, Japanese or Korean with Latin."
        )
    if imitates_latin(name):
        return _("That name uses look-alikes of Latin letters, and could pass for another name.")
    return None
