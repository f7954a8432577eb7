"""The lock on a tournament, and the checks that several services share."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from accounts.models import User
from accounts.moderation.word_filter import validate_no_filtered_words
from tournaments.models import Tournament
from tournaments.selectors import can_manage


@contextmanager
def lock_tournament(tournament_id: int) -> Iterator[Tournament]:
    """Begin a transaction, and yield the tournament's current row, locked.

    This lock comes before those of tables, balances and users.
    """
    with transaction.atomic():
        yield Tournament.objects.select_for_update(no_key=True).get(pk=tournament_id)


def save_change(locked: Tournament) -> None:
    """Store a locked tournament under a new version, which tells its open pages to read again."""
    locked.version += 1
    locked.changed_at = timezone.now()
    locked.save()


def require_manager(user: User, tournament: Tournament) -> None:
    if not can_manage(user, tournament):
        raise Denied("not_organiser", _("Only the organiser may do that."), 403)


def require_unfinished(tournament: Tournament) -> None:
    if tournament.is_finished:
        raise Denied("tournament_over", _("This tournament is over."), 409)


def require_allowed_words(text: str, error_code: str) -> None:
    try:
        validate_no_filtered_words(text)
    except ValidationError as error:
        raise Denied(error_code, error.messages[0]) from None
