from django import template
from django.contrib.auth.models import AnonymousUser

from accounts.models import User
from game.models import PracticeResult
from game.selectors import get_practice_result

register = template.Library()


@register.simple_tag
def practice_result(user: User | AnonymousUser, game: str) -> PracticeResult | None:
    """Return the result that holds the user's practice rating at a game, if they have one."""
    return get_practice_result(user.pk, game) if user.pk else None
