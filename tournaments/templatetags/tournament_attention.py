"""What an admin should act on in tournaments, for the admin's front page."""

from django import template
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from game.templatetags.attention import Concern
from tournaments.models import ChatLine

register = template.Library()


@register.simple_tag
def add_tournament_concerns(admin: User, concerns: list[Concern]) -> list[Concern]:
    count = ChatLine.reported_by.through.objects.values("chatline").distinct().count()
    if not (count and admin.has_perm("tournaments.view_chatline")):
        return concerns
    title = ngettext(
        "%(count)d line of tournament chat is reported",
        "%(count)d lines of tournament chat are reported",
        count,
    )
    advice = _("Read what was said, and mute, ban or let it go.")
    url = reverse("admin:tournaments_chatline_changelist", query={"reported": "yes"})
    return [*concerns, Concern(title % {"count": count}, advice, url)]
