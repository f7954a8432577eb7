"""A tournament's chat, under the same limits and moderation as a table's."""

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from accounts.models import User
from game.live_pages import chat
from tournaments.models import ChatLine, Tournament
from tournaments.selectors import can_manage, takes_part
from tournaments.services.guards import lock_tournament, require_manager


def post_chat_line(tournament: Tournament, user: User, typed: str) -> ChatLine:
    text = chat.clean_line(user, typed)
    if not (takes_part(user, tournament) or can_manage(user, tournament)):
        raise Denied("not_entered", _("Only the players and the organiser may chat here."), 403)
    with lock_tournament(tournament.pk) as locked:
        if locked.is_chat_closed:
            raise Denied("chat_closed", _("The chat is closed during a duplicate round."), 409)
        chat.require_below_rate_limit(locked.chat.all(), user)
        mark_chat_changed(locked.pk)
        return locked.chat.create(user=user, text=text)


def report_chat_line(tournament: Tournament, user: User, line_id: int) -> None:
    """Mark a line for the site's admins."""
    chat.report_line(tournament.chat.all(), user, line_id)


@transaction.atomic
def delete_chat_line(tournament: Tournament, user: User, line_id: int) -> None:
    require_manager(user, tournament)
    mark_chat_changed(tournament.pk)
    tournament.chat.filter(pk=line_id).delete()


def mark_chat_changed(tournament_id: int) -> None:
    Tournament.objects.filter(pk=tournament_id).update(chat_version=F("chat_version") + 1)
