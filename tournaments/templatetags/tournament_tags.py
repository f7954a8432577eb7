"""Template tags for the home page's tournaments, and a profile's places."""

from django import template
from django.contrib.auth.models import AnonymousUser

from accounts.models import User
from tournaments import selectors
from tournaments.models import IS_UNFINISHED, Participant, Tournament

TOURNAMENTS_SHOWN = 5
PLACES_SHOWN = 12

register = template.Library()


@register.simple_tag
def list_current_tournaments(user: User | AnonymousUser) -> list[Tournament]:
    """Return the user's own unfinished tournaments, and then the public ones."""
    found = list(selectors.list_public_tournaments()[:TOURNAMENTS_SHOWN])
    if isinstance(user, User):
        found[:0] = selectors.list_user_tournaments(user).filter(IS_UNFINISHED)
    return list(dict.fromkeys(found))[:TOURNAMENTS_SHOWN]


@register.simple_tag
def list_places_won(user: User, reader: User | AnonymousUser) -> list[Participant]:
    """Return the user's best places, the newest first among equals. Only they see a club's."""
    places = selectors.list_places_won(user).order_by("place", "-tournament__finished_at")
    if reader != user:
        places = places.filter(tournament__club="")
    return list(places[:PLACES_SHOWN])
