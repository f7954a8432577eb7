"""What admins do to players, beyond bans and points."""

import secrets
from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from accounts import authentication
from accounts.avatars import PHOTO_PREFIX, random_avatar
from accounts.models import Photo, User
from accounts.names import name_key, tidy_name


def mute_users(users: QuerySet[User], until: datetime | None) -> None:
    """Their bots too, or they could speak through those."""
    ids = list(users.values_list("pk", flat=True))
    authentication.update_and_recheck_sockets(
        User.objects.filter(Q(pk__in=ids) | Q(owner__in=ids)), muted_until=until
    )


def rename_user(user: User, name: str = "") -> str:
    """Without a name, give a plain one."""
    while not name or User.objects.named(name).exclude(pk=user.pk).exists():
        name = f"{_('Player')}{secrets.randbelow(10**8):08}"
    name = tidy_name(name)
    authentication.update_and_recheck_sockets(
        User.objects.filter(pk=user.pk), username=name, name_key=name_key(name)
    )
    return name


@transaction.atomic
def clear_profile(user: User) -> None:
    Photo.objects.filter(user=user).delete()
    avatar = random_avatar() if user.avatar.startswith(PHOTO_PREFIX) else user.avatar
    authentication.update_and_recheck_sockets(
        User.objects.filter(pk=user.pk), motto="", avatar=avatar
    )
