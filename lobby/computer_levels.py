"""The computer's level, which a player chooses once and keeps."""

from django.http import HttpRequest
from django.utils.translation import gettext as _

from game.bots.move_request import LEVELS, Level


def get_level_context(request: HttpRequest) -> dict[str, object]:
    """Return what a template needs to offer the levels, with the chosen one selected."""
    labels = [("easy", _("Easy")), ("normal", _("Normal")), ("hard", _("Hard"))]
    return {"level": _get_chosen_level(request), "levels": labels}


def _get_chosen_level(request: HttpRequest) -> Level:
    choices = (request.POST.get("level"), request.session.get("level"))
    return next((level for wanted in choices for level in LEVELS if level == wanted), "normal")


def remember_level(request: HttpRequest) -> Level:
    request.session["level"] = level = _get_chosen_level(request)
    return level
