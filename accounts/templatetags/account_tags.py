"""Template filters and tags for the site's branding, names, points, bans and login providers."""

from django import template
from django.forms import BoundField
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.avatars import avatar_url
from accounts.branding import Branding, get_branding, get_cached_branding
from accounts.login.email_confirmation import needs_confirmation
from accounts.models import Announcement, SiteRules, User
from accounts.moderation.bans import describe_ban, get_banned_session_user
from accounts.points.titles import get_title
from accounts.rating_formula import PROVISIONAL_MATCHES
from accounts.social.providers import Provider, get_configured_providers

register = template.Library()
register.filter(avatar_url)
register.filter(describe_ban)
register.filter(needs_confirmation)
register.filter(Provider.works_for)
register.filter("title_for", get_title)
register.simple_tag(lambda: Announcement.objects.showing(), name="announcements")
register.simple_tag(get_configured_providers, name="login_providers")
register.simple_tag(lambda: PROVISIONAL_MATCHES, name="provisional_matches")
register.simple_tag(lambda: SiteRules.current(), name="site_rules")


@register.filter
def display_name(user: User | None) -> str:
    if user is None:
        return _("Computer")
    if user.is_deleted:
        return _("(deleted player)")
    return add_bot_label(user.username, user.is_bot_account)


@register.filter
def add_bot_label(name: str, is_bot: bool) -> str:
    """Add "(bot)" to a bot's name. No name may contain brackets, so it cannot be faked."""
    return _("%(name)s (bot)") % {"name": name} if is_bot else name


@register.filter
def signed(amount: int) -> str:
    return f"{amount:+}".replace("-", "−") if amount else "0"


@register.filter
def negated(amount: int) -> int:
    return -amount


@register.filter
def hidden_initial(field: BoundField) -> str:
    """Render what `show_hidden_initial` adds, for a field whose choices are drawn by hand."""
    return field.as_hidden(only_initial=True)


@register.simple_tag(takes_context=True)
def site_branding(context: template.Context) -> Branding:
    """Return the site's name and logo. A page without a request makes no query for them."""
    return get_branding() if "request" in context else get_cached_branding()


@register.simple_tag
def ban_notice(request: HttpRequest) -> str:
    user = None if request.user.is_authenticated else get_banned_session_user(request)
    return describe_ban(user) if user else ""
