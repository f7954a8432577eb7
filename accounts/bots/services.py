"""Making tokens and bots, within their limits. Each function raises Denied."""

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts import authentication, ban_notices
from accounts.exceptions import Denied
from accounts.models import User


def get_bots(owner: User) -> QuerySet[User]:
    return owner.bots.filter(is_deleted=False).order_by("pk")


@transaction.atomic
def create_token(user: User, name: str) -> str:
    _lock(user)
    # This also keeps a page that is loaded again from making a second token.
    if user.tokens.filter(name=name).exists():
        raise Denied("name_taken", _("There is a token with that name already."), 409)
    most = settings.TEAHOUSE_TOKENS_PER_USER
    if user.tokens.count() >= most:
        message = _("An account may have at most %(limit)d tokens. Revoke one first.")
        raise Denied("too_many_tokens", message % {"limit": most}, 429)
    return authentication.issue_token(user, name)


@transaction.atomic
def create_bot(owner: User, name: str) -> User:
    if _lock(owner).is_muted:
        raise Denied("muted", _("You cannot make a bot while you are muted."), 403)
    most = settings.TEAHOUSE_BOTS_PER_USER
    if get_bots(owner).count() >= most:
        message = _("You may have at most %(limit)d bots.")
        raise Denied("too_many_bots", message % {"limit": most}, 429)
    try:
        return User.objects.create_user(name, owner=owner)
    except IntegrityError:
        raise Denied("name_taken", _("That name is taken."), 409) from None


def _lock(user: User) -> User:
    """So that neither a second request nor a ban can slip in between."""
    locked = User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if not locked.is_active:
        raise ban_notices.denial(locked)
    return locked
