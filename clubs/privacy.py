"""What clubs store about a user: exporting it, and removing it with their account."""

from collections.abc import Sequence
from typing import Any

from django.db.models import F, Sum

from accounts.models import Notification, User
from accounts.privacy.redaction import Redactor
from clubs import selectors
from clubs.models import BELONGS, MAX_NAME_LENGTH, ChatLine, Club, Membership
from clubs.services.chat import mark_chat_changed
from clubs.services.guards import change_club
from clubs.services.members import delete_club, store_role
from clubs.services.news import get_key_prefix
from game.live_pages.chat import erase_speaker


def export_clubs(user: User) -> dict[str, Any]:
    """Return the user's part in clubs, for "Export my data"."""
    club = F("club__code")
    lines = ChatLine.objects.order_by("pk").values("text", "created_at", code=club)
    night = "match__night_match__night"
    nights = user.results.filter(voided=False, match__night_match__isnull=False).values(
        code=F(f"{night}__club__code"), started_at=F(f"{night}__started_at")
    )
    memberships = user.memberships.order_by("pk")
    return {
        "founded": list(user.clubs_founded.order_by("pk").values("code", "name", "created_at")),
        "memberships": list(
            memberships.values("role", "joined_at", code=club, name=F("club__name"))
        ),
        "nights": list(nights.annotate(total=Sum("score")).order_by("started_at")),
        "chat": list(lines.filter(user=user)),
        "reports": list(lines.filter(reported_by=user)),
    }


def erase_users(users: Sequence[User], **_signal: Any) -> None:
    """Receives `users_erased`. Their scores stay, unnamed, as others' places rest on them."""
    ChatLine.reported_by.through.objects.filter(user__in=users).delete()
    parts = {
        *Club.objects.filter(founder__in=users).values_list("pk", "founder"),
        *Membership.objects.filter(user__in=users).values_list("club", "user"),
        *ChatLine.objects.filter(user__in=users).values_list("club", "user"),
    }
    by_id = {user.pk: user for user in users}
    for club_id in sorted({club_id for club_id, _user in parts}):
        with change_club(club_id) as locked:
            for user in (by_id[user_id] for each, user_id in parts if each == club_id):
                _erase_user(locked, user)
            _find_organiser_or_delete(locked)


def _erase_user(locked: Club, user: User) -> None:
    locked.memberships.filter(user=user).delete()
    erase_speaker(locked.chat.all(), user)
    mark_chat_changed(locked)
    if (name := Redactor({user.pk: [user.username]})(locked.name)) != locked.name:
        locked.name = name[:MAX_NAME_LENGTH]
        Notification.objects.filter(key__startswith=get_key_prefix(locked)).delete()
    if locked.founder_id == user.pk:
        locked.founder = None
    locked.save(update_fields=["name", "founder"])


def _find_organiser_or_delete(locked: Club) -> None:
    """If no organiser is left, appoint the member of longest standing. People come before bots."""
    members = selectors.list_members(locked)
    successor = members.filter(user__owner=None).first() or members.first()
    if successor and not selectors.list_organisers(locked).exists():
        store_role(successor, Membership.Role.ORGANISER)
    elif not locked.memberships.filter(BELONGS).exists():
        delete_club(locked)
