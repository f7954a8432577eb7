"""What pages tell readers about their own account."""

from django import template
from django.http import HttpRequest

from accounts import ban_notices
from accounts.login.email_confirmation import needs_confirmation

register = template.Library()
register.filter(needs_confirmation)
register.filter("explain_ban", ban_notices.explain)


@register.simple_tag
def ban_notice(request: HttpRequest) -> str:
    user = None if request.user.is_authenticated else ban_notices.banned_in_session(request)
    return ban_notices.explain(user) if user else ""
