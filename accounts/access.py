"""Who is calling: by bearer token or by login cookie. Also taking that access away."""

import hashlib
import secrets
from datetime import datetime
from typing import Any

from django.contrib import auth
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.denial import Denied
from accounts.models import Token, User


def issue_token(user: User) -> str:
    token = secrets.token_urlsafe(32)
    Token.objects.create(digest=_digest(token), user=user)
    return token


def bearer_token(request: HttpRequest) -> str | None:
    scheme, _space, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def visitor(request: HttpRequest) -> User | None:
    """Return whoever is logged in on a page."""
    return request.user if isinstance(request.user, User) else None


def identify(request: HttpRequest) -> User:
    """Return the caller or raise Denied. Guarding a cookie against other sites is up to you."""
    token = bearer_token(request)
    if token is None:
        user = auth.get_user(request)
        if isinstance(user, User):
            return user
        raise Denied("login_required", _("Log in, or play as a guest."), 401)
    owner = User.objects.filter(tokens=_digest(token)).first()
    if owner is None:
        raise Denied("bad_token", _("That token is not valid."), 401)
    if not owner.is_active:
        raise Denied("banned", _("This account is banned."), 403)
    return owner


def set_banned(users: QuerySet[User], banned: bool) -> int:
    return users.update(is_active=not banned, access_changed_at=timezone.now())


def note_logout(user: User | None, **_signal: Any) -> None:
    if user is not None:
        User.objects.filter(pk=user.pk).update(access_changed_at=timezone.now())


def changed_since(moment: datetime) -> set[int]:
    """Return the users whose open sockets may have lost their right to stay open."""
    return set(User.objects.filter(access_changed_at__gte=moment).values_list("pk", flat=True))


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
