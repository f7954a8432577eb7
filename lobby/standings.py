"""The leaderboard. Guests are left out, since anyone can make them by the dozen."""

from django.db.models import F, QuerySet, Window
from django.db.models.functions import Rank

from accounts.models import Balance, User


def standings() -> QuerySet[Balance]:
    """Equal points share a place."""
    place = Window(Rank(), order_by=F("points").desc())
    return _ranked().annotate(place=place).select_related("user").order_by("-points", "user")


def place_of(user: User) -> int | None:
    return None if user.is_guest else _ranked().filter(points__gt=user.points).count() + 1


def _ranked() -> QuerySet[Balance]:
    return Balance.objects.filter(user__is_guest=False, user__is_active=True)
