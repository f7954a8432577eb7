"""What a player may be called, and when two names are the same."""

import re
import unicodedata

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

LONGEST_NAME = 30

_PUNCTUATION = " _-.'@+·"
# Unicode files these under letters and marks, yet they draw nothing.
_INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)


def tidy_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).split())


def name_key(name: str) -> str:
    return tidy_name(tidy_name(name).casefold())


def validate_name(name: str) -> None:
    name = tidy_name(name)
    if len(name) > LONGEST_NAME:
        raise ValidationError(
            _("A name may have at most %(limit)d characters.") % {"limit": LONGEST_NAME}
        )
    allowed = all(unicodedata.category(c)[0] in "LMN" or c in _PUNCTUATION for c in name)
    if not allowed or _INVISIBLE.search(name) or not any(c.isalnum() for c in name):
        raise ValidationError(
            _("Make the name of letters in any script, digits, spaces and _ - . ' @ +")
        )
