"""A club's chat."""

from django.db import transaction
from django.db.models import F

from accounts.models import User
from clubs import selectors
from clubs.models import Club
from game.live_pages import chat


@transaction.atomic
def post_line(club: Club, user: User, typed: str) -> None:
    selectors.require_member(user, club)
    text = chat.clean_line(user, typed)
    mark_chat_changed(club)
    chat.require_below_rate_limit(club.chat.all(), user)
    club.chat.create(user=user, text=text)


@transaction.atomic
def delete_line(club: Club, line_id: int) -> None:
    """Delete a line. The caller checks that it is for an organiser or an admin."""
    mark_chat_changed(club)
    club.chat.filter(pk=line_id).delete()


def mark_chat_changed(club: Club) -> None:
    """Tell the club's open pages to read the chat again. This also locks the club."""
    Club.objects.filter(pk=club.pk).update(chat_version=F("chat_version") + 1)
