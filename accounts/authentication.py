"""Find out who is calling, by bearer token or login cookie, and issue and revoke tokens."""

import hashlib
import secrets
from datetime import datetime
from typing import Any

from django.contrib import auth
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts import sql
from accounts.exceptions import Denied
from accounts.models import Token, User
from accounts.models.users import update_and_recheck_sockets
from accounts.moderation import bans
from accounts.site_time import site_date

_HAS_TOKEN = "id = (SELECT user_id FROM accounts_token WHERE digest = %s)"


def issue_token(user: User, name: str = "") -> str:
    token = secrets.token_urlsafe(32)
    Token.objects.create(digest=hash_token(token), user=user, name=name)
    return token


def get_bearer_token(request: HttpRequest) -> str | None:
    scheme, _space, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def get_user_or_none(request: HttpRequest) -> User | None:
    """Return the user who is logged in by cookie, if any."""
    return _update_last_seen(request.user) if isinstance(request.user, User) else None


def get_logged_in_user(request: HttpRequest) -> User:
    """Return the user of a view that has `login_required`."""
    user = get_user_or_none(request)
    assert user
    return user


def authenticate_request(request: HttpRequest) -> User:
    """Return the token's or the cookie's user, or raise Denied. This does not check CSRF."""
    token = get_bearer_token(request)
    if token is None:
        user = auth.get_user(request)
        if isinstance(user, User):
            return _update_last_seen(user)
        reject_banned_session(request)
        raise Denied("login_required", _("Log in, or play as a guest."), 401)
    token_user = sql.fetch_object(User, _HAS_TOKEN, hash_token(token))
    if token_user is None:
        raise Denied("bad_token", _("That token is not valid."), 401)
    if not token_user.is_active:
        raise bans.build_ban_error(token_user)
    return _update_last_seen(token_user)


def reject_banned_session(request: HttpRequest) -> None:
    """Raise Denied if this browser's session is a banned player's."""
    if user := bans.get_banned_session_user(request):
        raise bans.build_ban_error(_update_last_seen(user))


@transaction.atomic
def revoke_tokens(tokens: QuerySet[Token]) -> None:
    update_and_recheck_sockets(User.objects.filter(tokens__in=tokens))
    tokens.delete()


def find_token(token: str) -> QuerySet[Token]:
    return Token.objects.filter(pk=hash_token(token))


def recheck_sockets_on_logout(user: User | None, **_signal: Any) -> None:
    if user is not None:
        update_and_recheck_sockets(User.objects.filter(pk=user.pk))


def get_users_to_recheck(since: datetime) -> set[int]:
    """Return the ids of the users whose access has changed, as by a ban, a mute or a logout."""
    return set(User.objects.filter(access_changed_at__gte=since).values_list("pk", flat=True))


def _update_last_seen(user: User) -> User:
    if user.last_seen_on != (today := site_date()):
        User.objects.filter(pk=user.pk).update(last_seen_on=today)
        user.last_seen_on = today
    return user


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
