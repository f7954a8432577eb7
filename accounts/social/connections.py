"""The providers that a member can log in with."""

from typing import Any

from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from accounts.models import User
from accounts.social.providers import PROVIDERS, Provider


def connections_of(user: User) -> list[tuple[Provider, Any]]:
    accounts = SocialAccount.objects.filter(user=user).order_by("pk")
    return [(PROVIDERS[account.provider], account) for account in accounts]


@transaction.atomic
def disconnect(user: User, account_id: str) -> None:
    """A provider that the host has since dropped is no way in."""
    user = User.objects.select_for_update().get(pk=user.pk)
    accounts = {str(account.pk): account for _provider, account in connections_of(user)}
    leaving = accounts.pop(account_id, None)
    if leaving is None:
        return
    others = (account.provider in settings.SOCIALACCOUNT_PROVIDERS for account in accounts.values())
    if not user.has_usable_password() and not any(others):
        raise Denied("last_login", _("Set a password first, or you could not log in again."))
    leaving.delete()
