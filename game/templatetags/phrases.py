"""The chat's quick phrases."""

from functools import cache
from typing import TypedDict

from django import template
from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext, gettext_noop

PHRASES = (
    gettext_noop("Hello, everyone!"),
    gettext_noop("Well played!"),
    gettext_noop("The tea is getting cold…"),
    gettext_noop("One more?"),
)

register = template.Library()


class Phrase(TypedDict):
    text: str
    """In the page's language."""
    translations: list[str]
    """In every language, so that the page knows the phrase whoever sends it."""


@register.simple_tag
def quick_phrases() -> list[Phrase]:
    return [Phrase(text=gettext(each), translations=_list_translations(each)) for each in PHRASES]


@cache
def _list_translations(phrase: str) -> list[str]:
    texts = []
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            texts.append(gettext(phrase))
    return texts
