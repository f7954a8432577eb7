"""Turning the pure layers' refusals into the reader's language."""

from django.utils.translation import gettext

from game.rules.refusal import Refusal


def explain(refusal: Refusal) -> str:
    return gettext(refusal.template) % refusal.values
