from django import template
from django.utils.translation import gettext as _

from accounts.avatars import avatar_url
from accounts.models import Announcement, SiteRules, User
from accounts.points.titles import title_for
from accounts.ratings import PROVISIONAL_MATCHES

register = template.Library()
register.filter(avatar_url)
register.filter(title_for)


@register.filter
def shown_name(user: User | None) -> str:
    if user is None:
        return _("Computer")
    return _("(deleted player)") if user.is_deleted else marked_name(user.username, user.is_program)


@register.filter
def marked_name(name: str, is_program: bool) -> str:
    """No name may hold brackets, so the mark cannot be faked."""
    return _("%(name)s (bot)") % {"name": name} if is_program else name


@register.filter
def signed(amount: int) -> str:
    return f"{amount:+}".replace("-", "−") if amount else "0"


@register.filter
def charged(penalty: int) -> str:
    return signed(-penalty)


@register.simple_tag
def announcements() -> list[Announcement]:
    return list(Announcement.objects.showing())


@register.simple_tag
def site_rules() -> SiteRules:
    return SiteRules.current()


@register.simple_tag
def provisional_matches() -> int:
    return PROVISIONAL_MATCHES
