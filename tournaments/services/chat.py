"""A tournament's chat, under the same limits and moderation as a table's."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from accounts.models import User
from game.schemas import strip_unprintable
from tournaments.models import ChatLine, Tournament
from tournaments.selectors import can_manage, takes_part
from tournaments.services.guards import lock_tournament, require_manager


def post_chat_line(tournament: Tournament, user: User, typed: str) -> ChatLine:
    if not (text := strip_unprintable(typed)):
        raise Denied("chat_empty", _("There is nothing to send."))
    if len(text) > (limit := settings.TEAHOUSE_CHAT_CHARACTERS):
        message = _("A line of chat may have at most %(limit)d characters.")
        raise Denied("chat_too_long", message % {"limit": limit})
    if user.is_muted:
        raise Denied("muted", _("You cannot chat while you are muted."), 403)
    if not (takes_part(user, tournament) or can_manage(user, tournament)):
        raise Denied("not_entered", _("Only the players and the organiser may chat here."), 403)
    with lock_tournament(tournament.pk) as locked:
        if locked.is_chat_closed:
            raise Denied("chat_closed", _("The chat is closed during a duplicate round."), 409)
        _require_below_rate_limit(locked, user)
        mark_chat_changed(locked.pk)
        return locked.chat.create(user=user, text=text)


def report_chat_line(tournament: Tournament, user: User, line_id: int) -> None:
    """Mark a line for the site's admins."""
    if (line := tournament.chat.filter(pk=line_id).first()) is None:
        raise Denied("no_such_line", _("That line of chat is no longer there."), 404)
    line.reported_by.add(user)


@transaction.atomic
def delete_chat_line(tournament: Tournament, user: User, line_id: int) -> None:
    require_manager(user, tournament)
    mark_chat_changed(tournament.pk)
    tournament.chat.filter(pk=line_id).delete()


def mark_chat_changed(tournament_id: int) -> None:
    Tournament.objects.filter(pk=tournament_id).update(chat_version=F("chat_version") + 1)


def _require_below_rate_limit(locked: Tournament, user: User) -> None:
    limit, seconds = settings.TEAHOUSE_CHAT_LINES, settings.TEAHOUSE_CHAT_SECONDS
    since = timezone.now() - timedelta(seconds=seconds)
    if locked.chat.filter(user=user, created_at__gt=since).count() >= limit:
        message = _("You may send at most %(limit)d lines in %(seconds)d seconds.")
        raise Denied("chat_too_fast", message % {"limit": limit, "seconds": seconds}, 429)
