"""What tournaments store about a user: exporting it, and removing it with their account."""

from collections.abc import Sequence
from typing import Any

from django.db.models import F, Q

from accounts.models import User
from accounts.privacy.redaction import Redactor
from game.live_pages.chat import erase_speaker
from game.schemas import MAX_TITLE_LENGTH
from tournaments.models import ChatLine, Notice, Participant, Tournament
from tournaments.schemas import MAX_REASON_LENGTH
from tournaments.services.entries import drop_out, save_field_change
from tournaments.services.guards import lock_tournament


def export_tournaments(user: User) -> dict[str, Any]:
    """Return the user's part in tournaments, for "Export my data"."""
    code = F("tournament__code")
    organised = user.tournaments_organised.order_by("pk")
    entries = user.participations.order_by("pk")
    notices = Notice.objects.filter(Q(author=user) | Q(participant__user=user))
    lines = ChatLine.objects.order_by("pk").values("text", "created_at", code=code)
    return {
        "organised": list(organised.values("code", "title", "game", "format", "created_at")),
        "entered": list(
            entries.values("status", "rating", "place", "reward", "entered_at", code=code)
        ),
        "notices": list(notices.values("kind", "reason", "created_at", code=code)),
        "chat": list(lines.filter(user=user)),
        "reports": list(lines.filter(reported_by=user)),
    }


def erase_users(users: Sequence[User], **_signal: Any) -> None:
    """Receives `users_erased`. Their results stay, unnamed, as others' places rest on them."""
    ChatLine.reported_by.through.objects.filter(user__in=users).delete()
    parts = {
        *Tournament.objects.filter(organiser__in=users).values_list("pk", "organiser"),
        *Participant.objects.filter(user__in=users).values_list("tournament", "user"),
        *ChatLine.objects.filter(user__in=users).values_list("tournament", "user"),
    }
    by_id = {user.pk: user for user in users}
    for tournament_id, user_id in sorted(parts):
        with lock_tournament(tournament_id) as locked:
            _erase_user(locked, by_id[user_id])


def _erase_user(locked: Tournament, user: User) -> None:
    redact = Redactor({user.pk: [user.username]})
    erase_speaker(locked.chat.all(), user)
    for notice in locked.notices.all():
        if (reason := redact(notice.reason)) != notice.reason:
            locked.notices.filter(pk=notice.pk).update(reason=reason[:MAX_REASON_LENGTH])
    locked.title = redact(locked.title)[:MAX_TITLE_LENGTH]
    locked.chat_version += 1
    if not locked.is_finished:
        drop_out(locked, user)
    save_field_change(locked)
