"""Mute and rename players, and clear their profiles."""

import secrets
from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from accounts.avatars import PHOTO_PREFIX, random_avatar
from accounts.models import Photo, User
from accounts.models.users import update_and_recheck_sockets
from accounts.names import make_name_key, normalize_name


def mute_users(users: QuerySet[User], until: datetime | None) -> None:
    """Mute the users, and their bots, through which they could speak. None unmutes them."""
    ids = list(users.values_list("pk", flat=True))
    with_bots = User.objects.filter(Q(pk__in=ids) | Q(owner__in=ids))
    update_and_recheck_sockets(with_bots, muted_until=until)


def rename_user(user: User, name: str = "") -> None:
    """Give the user this name, or "Player" and a random number if it is empty or taken."""
    while not name or User.objects.is_name_taken(name, other_than=user):
        name = f"{_('Player')}{secrets.randbelow(10**8):08}"
    row, name = User.objects.filter(pk=user.pk), normalize_name(name)
    update_and_recheck_sockets(row, username=name, name_key=make_name_key(name))


@transaction.atomic
def clear_profile(user: User) -> None:
    Photo.objects.filter(user=user).delete()
    avatar = random_avatar() if user.avatar.startswith(PHOTO_PREFIX) else user.avatar
    update_and_recheck_sockets(User.objects.filter(pk=user.pk), motto="", avatar=avatar)
