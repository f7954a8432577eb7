"""What a friend request and an invitation both require of their sender."""

from datetime import timedelta

from django.conf import settings
from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from accounts.models import User
from accounts.throttle import Throttle


def require_can_contact(sender: User, recipient: User) -> None:
    """Raise Denied, or count one use of the sender's limit. Call it in the sending transaction.

    It never asks whether the recipient has blocked the sender, who must not be able to tell.
    """
    if sender == recipient:
        raise Denied("bad_request", _("That is you."))
    if sender.is_muted:
        raise Denied("muted", _("You cannot send requests or invitations while muted."), 403)
    if sender.blocks.filter(blocked__in=[recipient.pk, recipient.owner_id]).exists():
        message = _("You have blocked %(name)s. Unblock them first.")
        raise Denied("blocked_by_you", message % {"name": recipient.username}, 409)
    limit = settings.TEAHOUSE_INVITATIONS_PER_HOUR
    throttle = Throttle(f"contacts:{sender.owner_id or sender.pk}", limit, timedelta(hours=1))
    message = _("You may send at most %(limit)d friend requests and invitations an hour.")
    throttle.consume_or_deny("too_many_invitations", message)
