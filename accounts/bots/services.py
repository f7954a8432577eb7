"""Create tokens and bot accounts. Each function raises Denied at a limit."""

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.authentication import issue_token
from accounts.exceptions import Denied
from accounts.models import User
from accounts.moderation import bans


def get_bots(owner: User) -> QuerySet[User]:
    return owner.bots.filter(is_deleted=False).order_by("pk")


@transaction.atomic
def create_token(user: User, name: str) -> str:
    _lock_active_user(user)
    # This also keeps a page that is loaded again from making a second token.
    if user.tokens.filter(name=name).exists():
        raise Denied("name_taken", _("There is a token with that name already."), 409)
    limit = settings.TEAHOUSE_TOKENS_PER_USER
    if user.tokens.count() >= limit:
        message = _("An account may have at most %(limit)d tokens. Revoke one first.")
        raise Denied("too_many_tokens", message % {"limit": limit}, 429)
    return issue_token(user, name)


@transaction.atomic
def create_bot(owner: User, name: str) -> User:
    if _lock_active_user(owner).is_muted:
        raise Denied("muted", _("You cannot make a bot while you are muted."), 403)
    limit = settings.TEAHOUSE_BOTS_PER_USER
    if get_bots(owner).count() >= limit:
        message = _("You may have at most %(limit)d bots.")
        raise Denied("too_many_bots", message % {"limit": limit}, 429)
    try:
        return User.objects.create_user(name, owner=owner)
    except IntegrityError:
        raise Denied("name_taken", _("That name is taken."), 409) from None


def _lock_active_user(user: User) -> User:
    """Lock the user's row against a concurrent request or ban. Raise Denied if they are banned."""
    locked = User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if not locked.is_active:
        raise bans.build_ban_error(locked)
    return locked
