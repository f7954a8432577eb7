"""Translate the rules' and tables' messages and options into the reader's language."""

from django.utils.translation import gettext

from accounts.exceptions import Denied
from game.rules.interface import AnyRules
from game.rules.options import Options, resolve_options
from game.rules.refusal import Refusal


def translate_refusal(refusal: Refusal) -> str:
    return gettext(refusal.template) % refusal.values


def to_denied(refusal: Refusal, status: int = 400) -> Denied:
    """Turn a refusal by the rules or a table into the error that views and consumers show."""
    return Denied(refusal.code, translate_refusal(refusal), status)


def describe_clock(turn_seconds: int, total_seconds: int, increment_seconds: int) -> str:
    if total_seconds:
        values = {"minutes": f"{total_seconds / 60:.3g}", "seconds": increment_seconds}
        return gettext("%(minutes)s min + %(seconds)d s") % values
    if turn_seconds:
        return gettext("%(seconds)d s a move") % {"seconds": turn_seconds}
    return gettext("No clock")


def name_house_rules(rules: AnyRules, options: Options) -> str:
    """Return the label of the preset that has these options, or else "House rules"."""
    for preset in rules.presets:
        if resolve_options(rules.options, preset.options) == options:
            return gettext(preset.label)
    return gettext("House rules")


def describe_options(rules: AnyRules, options: Options) -> list[tuple[str, str]]:
    """Return the label of each option and of its value."""
    values = ((option, options[option.name]) for option in rules.options)
    return [(gettext(o.label), gettext(o.choices.get(value, str(value)))) for o, value in values]
