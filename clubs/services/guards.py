"""The lock on a club, and the check of its name."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from accounts.models import User
from clubs.models import MAX_NAME_LENGTH, Club
from game.schemas import strip_unprintable
from tournaments.services.guards import require_allowed_words


@contextmanager
def change_club(club_id: int) -> Iterator[Club]:
    """Begin a transaction, and yield the club's row, locked and under a new version.

    This lock comes before those of tournaments, tables and users.
    """
    with transaction.atomic():
        if not mark_changed(Club.objects.filter(pk=club_id)):
            raise Denied("no_such_club", _("No club has that code."), 404)
        yield Club.objects.get(pk=club_id)


def mark_changed(clubs: QuerySet[Club]) -> int:
    """Tell the clubs' open pages to read again, and return how many clubs there are."""
    return clubs.update(version=F("version") + 1)


def clean_name(user: User, typed: str) -> str:
    if not (name := strip_unprintable(typed)):
        raise Denied("bad_name", _("Give the club a name."))
    if len(name) > MAX_NAME_LENGTH:
        message = _("A club's name may have at most %(limit)d characters.")
        raise Denied("bad_name", message % {"limit": MAX_NAME_LENGTH})
    if user.is_muted:
        raise Denied("muted", _("You cannot name a club while you are muted."), 403)
    require_allowed_words(name, "bad_name")
    return name
