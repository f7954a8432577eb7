"""The first login through a provider, which makes a member."""

from dataclasses import dataclass

from allauth.account.adapter import get_adapter
from allauth.account.utils import perform_login
from allauth.socialaccount.models import SocialAccount
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.points.ledger import open_account
from accounts.throttle import count_new_account

NEWCOMER = "newcomer"
"""The session's key for someone who has yet to choose a name."""
SECONDS_TO_CHOOSE = 900


@dataclass(frozen=True, slots=True)
class Newcomer:
    provider: str
    uid: str
    nickname: str
    next_url: str | None
    arrived_at: float


def join(request: HttpRequest, newcomer: Newcomer, name: str) -> HttpResponse:
    """Raises ValidationError for the name, and Denied at the limit on new accounts."""
    name = get_adapter(request).clean_username(name)
    try:
        user = _make_member(request, newcomer, name)
    except IntegrityError:
        # A double click, or someone took the name between its check and now.
        made = SocialAccount.objects.filter(provider=newcomer.provider, uid=newcomer.uid).first()
        if made is None:
            raise ValidationError(_("That name is taken.")) from None
        user = made.user
    request.session.pop(NEWCOMER, None)
    response: HttpResponse = perform_login(request, user, redirect_url=newcomer.next_url)
    return response


@transaction.atomic
def _make_member(request: HttpRequest, newcomer: Newcomer, name: str) -> User:
    count_new_account(request)
    user: User = get_adapter(request).new_user(request)
    if user.pk is None:
        user.set_unusable_password()
    user.username, user.is_guest = name, False
    user.save()
    open_account(user)
    SocialAccount.objects.create(
        user=user,
        provider=newcomer.provider,
        uid=newcomer.uid,
        extra_data={"nickname": newcomer.nickname},
    )
    return user
