"""Delete accounts. The user's row stays, anonymised, as matches and ledger entries refer to it."""

from collections.abc import Collection
from datetime import timedelta

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.hashers import make_password
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import CharField, Q, QuerySet, Value
from django.db.models.functions import Cast, Concat
from django.dispatch import Signal

from accounts.models import Block, GuestLink, Notification, Photo, Token, User
from accounts.models.users import update_and_recheck_sockets
from accounts.points import ledger
from accounts.privacy.redaction import PLACEHOLDER_PREFIX
from accounts.ranking import standings

BLANK_AVATAR = "teapot"
_SESSION_BATCH_SIZE = 1000

users_erased = Signal()
"""Sent inside the erasing transaction. `users` still have their old names."""


@transaction.atomic
def erase_users(users: QuerySet[User]) -> list[int]:
    """Delete the accounts and their bots in a fixed number of statements, and return their ids."""
    ledger.lock_balances(_get_users_and_their_bots(users).values_list("pk", flat=True))
    standings.lock_leaderboards()
    # Query again under the owners' locks: a guest may have come back, or a bot been made.
    owners = list(users.order_by("pk").select_for_update().values_list("pk", flat=True))
    erased = list(_get_users_and_their_bots(owners).order_by("pk").select_for_update())
    ids = [user.pk for user in erased]
    standings.set_listed(ids, False)
    permissions = (User.groups.through, User.user_permissions.through)
    for model in (Token, GuestLink, Photo, EmailAddress, SocialAccount, *permissions):
        model.objects.filter(user__in=ids).delete()
    Block.objects.filter(Q(blocker__in=ids) | Q(blocked__in=ids)).delete()
    Notification.objects.filter(Q(user__in=ids) | Q(sender__in=ids)).delete()
    name = Concat(Value(PLACEHOLDER_PREFIX), Cast("pk", CharField()))
    update_and_recheck_sockets(
        User.objects.filter(pk__in=ids),
        username=name,
        name_key=name,
        password=make_password(None),
        email="",
        motto="",
        language="",
        automatic_moves=True,
        appears_offline=False,
        ban_reason="",
        banned_until=None,
        avatar=BLANK_AVATAR,
        is_deleted=True,
        is_active=False,
        is_staff=False,
        is_superuser=False,
    )
    users_erased.send(User, users=erased)
    return ids


def delete_sessions(user_ids: Collection[int]) -> None:
    """Delete the members' sessions, in which allauth notes the name that they logged in with.

    Sessions have no index by user, so this decodes every one that could be theirs.
    """
    members = User.objects.filter(pk__in=user_ids, is_guest=False, owner=None)
    if not (joined := {str(user.pk): user.date_joined for user in members}):
        return
    # A session that was last saved before they joined is not theirs.
    earliest = min(joined.values()) + timedelta(seconds=settings.SESSION_COOKIE_AGE, days=-1)
    rest = sessions = Session.objects.filter(expire_date__gte=earliest).order_by("pk")
    while batch := list(rest[:_SESSION_BATCH_SIZE]):
        if theirs := [row.pk for row in batch if row.get_decoded().get(SESSION_KEY) in joined]:
            Session.objects.filter(pk__in=theirs).delete()
        rest = sessions.filter(pk__gt=batch[-1].pk)


def _get_users_and_their_bots(users: QuerySet[User] | list[int]) -> QuerySet[User]:
    return User.objects.filter(Q(pk__in=users) | Q(owner__in=users), is_deleted=False)
