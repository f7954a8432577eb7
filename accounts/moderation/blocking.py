"""Blocks between players."""

from collections.abc import Collection

from django.db import transaction
from django.dispatch import Signal
from django.utils.translation import gettext as _

from accounts import sql
from accounts.exceptions import Denied
from accounts.models import Block, User
from accounts.models.users import update_and_recheck_sockets

MAX_BLOCKED = 1000

block_changed = Signal()
"""Sent inside the transaction. The arguments are `blocker`, `other` and `is_blocked`."""

_SELECT_BLOCKED = "SELECT blocked_id FROM accounts_block WHERE blocker_id = %s"
_SELECT_BLOCKED_BOTS = f"SELECT id FROM accounts_user WHERE owner_id IN ({_SELECT_BLOCKED})"
_SELECT_BLOCKED_AND_THEIR_BOTS = f"{_SELECT_BLOCKED} UNION ALL {_SELECT_BLOCKED_BOTS}"


@transaction.atomic
def set_blocked(user: User, other: User, blocked: bool) -> None:
    if not blocked:
        has_changed = user.blocks.filter(blocked=other).delete()[0] > 0
    elif user == other:
        raise Denied("bad_block", _("You cannot block yourself."))
    elif user.blocks.count() >= MAX_BLOCKED:
        message = _("You may block at most %(limit)d players.") % {"limit": MAX_BLOCKED}
        raise Denied("too_many_blocks", message, 429)
    else:
        has_changed = Block.objects.get_or_create(blocker=user, blocked=other)[1]
    if has_changed:
        block_changed.send(Block, blocker=user, other=other, is_blocked=blocked)
        user.notifications.filter(sender__in=[other, *other.bots.all()]).delete()
    update_and_recheck_sockets(User.objects.filter(pk=user.pk))


def get_blocked_ids(user_id: int) -> frozenset[int]:
    """Return those whom the user has blocked, and their bots."""
    return frozenset(sql.fetch_column(_SELECT_BLOCKED_AND_THEIR_BOTS, user_id, user_id))


def get_blocked_or_blocking_ids(user: User) -> Collection[int]:
    """Return those whom the user has blocked, and those who have blocked the user or its owner."""
    blocks = Block.objects.filter(blocked__in=[user.pk, user.owner_id])
    return get_blocked_ids(user.pk) | set(blocks.values_list("blocker", flat=True))
