from typing import Any

from django import template
from django.http import HttpRequest

from accounts.authentication import get_user_or_none
from accounts.site_time import site_date
from game.rules import GAMES
from review.puzzles.catalogue import get_daily_puzzle
from review.puzzles.progress import get_progress

register = template.Library()


@register.simple_tag
def describe_daily_puzzle(request: HttpRequest) -> dict[str, Any]:
    streak, is_solved = get_progress(request, get_user_or_none(request)).get_streak()
    rules = GAMES[get_daily_puzzle(site_date()).game]
    return {"rules": rules, "streak": streak, "is_solved": is_solved}
