"""Template tags for a user's list of clubs, and for the admin's front page."""

from django import template
from django.contrib.auth.models import AnonymousUser
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from clubs import selectors
from clubs.models import ChatLine, Club
from game.templatetags.attention import Concern

register = template.Library()


@register.simple_tag
def list_own_clubs(user: User | AnonymousUser) -> list[Club]:
    return list(selectors.list_user_clubs(user)) if isinstance(user, User) else []


@register.simple_tag
def add_club_concerns(admin: User, concerns: list[Concern]) -> list[Concern]:
    count = ChatLine.objects.filter(reported_by__isnull=False).distinct().count()
    if count and admin.has_perm("clubs.view_chatline"):
        title = ngettext(
            "%(count)d line of club chat is reported",
            "%(count)d lines of club chat are reported",
            count,
        )
        url = reverse("admin:clubs_chatline_changelist", query={"reported": "yes"})
        advice = _("Read what was said, and mute, ban or let it go.")
        return [*concerns, Concern(title % {"count": count}, advice, url)]
    return concerns
