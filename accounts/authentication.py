"""Who is calling: by bearer token or by login cookie. Also taking that access away."""

import hashlib
import secrets
from datetime import datetime
from typing import Any

from django.contrib import auth
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import ban_notices, sql
from accounts.exceptions import Denied
from accounts.models import Token, User
from accounts.site_time import site_date

_OWNER_OF_TOKEN = (
    "SELECT * FROM accounts_user WHERE id = (SELECT user_id FROM accounts_token WHERE digest = %s)"
)


def issue_token(user: User, name: str = "") -> str:
    token = secrets.token_urlsafe(32)
    Token.objects.create(digest=_digest(token), user=user, name=name)
    return token


def get_bearer_token(request: HttpRequest) -> str | None:
    scheme, _space, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def get_user_or_none(request: HttpRequest) -> User | None:
    """Return whoever is logged in on a page."""
    return _seen(request.user) if isinstance(request.user, User) else None


def get_logged_in_user(request: HttpRequest) -> User:
    """For a view behind a login."""
    user = get_user_or_none(request)
    assert user
    return user


def authenticate_request(request: HttpRequest) -> User:
    """Return the caller or raise Denied. Guarding a cookie against other sites is up to you."""
    token = get_bearer_token(request)
    if token is None:
        user = auth.get_user(request)
        if isinstance(user, User):
            return _seen(user)
        refuse_banned_browser(request)
        raise Denied("login_required", _("Log in, or play as a guest."), 401)
    owner = sql.fetch_object(User, _OWNER_OF_TOKEN, _digest(token))
    if owner is None:
        raise Denied("bad_token", _("That token is not valid."), 401)
    if not owner.is_active:
        raise ban_notices.denial(owner)
    return _seen(owner)


def refuse_banned_browser(request: HttpRequest) -> None:
    """Raise Denied if this browser's session is a banned player's."""
    if user := ban_notices.banned_in_session(request):
        raise ban_notices.denial(_seen(user))


def update_and_recheck_sockets(users: QuerySet[User], **fields: Any) -> int:
    """Update the users, and have every worker look at their open sockets again."""
    return users.update(access_changed_at=timezone.now(), **fields)


@transaction.atomic
def revoke(tokens: QuerySet[Token]) -> None:
    update_and_recheck_sockets(User.objects.filter(tokens__in=tokens))
    tokens.delete()


def tokens_like(token: str) -> QuerySet[Token]:
    return Token.objects.filter(pk=_digest(token))


def note_logout(user: User | None, **_signal: Any) -> None:
    if user is not None:
        update_and_recheck_sockets(User.objects.filter(pk=user.pk))


def get_users_to_recheck(moment: datetime) -> set[int]:
    """Return the users whose open sockets may have lost their right to stay open."""
    return set(User.objects.filter(access_changed_at__gte=moment).values_list("pk", flat=True))


def _seen(user: User) -> User:
    if user.last_seen_on != (today := site_date()):
        User.objects.filter(pk=user.pk).update(last_seen_on=today)
        user.last_seen_on = today
    return user


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
