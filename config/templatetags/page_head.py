"""`{% optimize_head %}`, which lets a page's head load with few round trips."""

import re

from django import template
from django.conf import settings
from django.templatetags.static import static
from django.utils.html import format_html, format_html_join
from django.utils.safestring import mark_safe
from django.utils.translation import get_language, get_supported_language_variant

from config import static_files
from config.http.static_cache import get_catalogue_name, get_joined_name

_PREFIX = re.escape(settings.STATIC_URL)
_STYLE_SHEET = re.compile(rf'<link rel="stylesheet" href="{_PREFIX}css/([\w-]+)\.css">\s*')
_MODULE = re.compile(rf'<script src="{_PREFIX}([^"]+)" type="module"( async)?>')

register = template.Library()


@register.simple_block_tag
def optimize_head(content: str, game: str) -> str:
    """Join the style sheets, preload the modules, and add the translations that those need.

    `game` names the game whose board the page will `import()`, if it does.
    """
    sheets = _STYLE_SHEET.findall(content)
    # An `async` module runs as soon as it arrives, so it is asked for first.
    scripts = sorted(_MODULE.findall(content), key=lambda script: not script[1])
    modules = static_files.find_modules(name for name, _ in scripts)
    board = f"js/games/{game}/game.js"
    if "js/games/index.js" in modules and board in static_files.read_files():
        modules = static_files.find_modules([*modules, board])

    # `static` would escape each plus sign.
    tags = format_html(
        '<link rel="stylesheet" href="{}{}">\n', settings.STATIC_URL, get_joined_name(sheets)
    )
    tags += format_html_join(
        "", '<link rel="modulepreload" href="{}">\n', ([static(name)] for name in modules)
    )
    if "js/text.js" in modules:
        language = get_supported_language_variant(get_language() or settings.LANGUAGE_CODE)
        catalogue = get_catalogue_name(language)
        tags += format_html('<script src="{}" defer></script>\n', static(catalogue))
    return tags + mark_safe(_STYLE_SHEET.sub("", content))
