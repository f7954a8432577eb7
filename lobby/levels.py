"""The computer's level, which a player chooses once and keeps."""

from django.http import HttpRequest
from django.utils.translation import gettext as _

from game.bots.request import LEVELS, Level


def get_level_labels() -> list[tuple[Level, str]]:
    return [("easy", _("Easy")), ("normal", _("Normal")), ("hard", _("Hard"))]


def get_chosen_level(request: HttpRequest) -> Level:
    for wanted in (request.POST.get("level"), request.session.get("level")):
        for level in LEVELS:
            if level == wanted:
                return level
    return "normal"


def remember_level(request: HttpRequest) -> Level:
    request.session["level"] = level = get_chosen_level(request)
    return level
