"""Create a member on the first login through a provider."""

import time
from dataclasses import asdict, dataclass

from allauth.account.adapter import get_adapter
from allauth.account.utils import perform_login
from allauth.socialaccount.models import SocialAccount
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from accounts.invitations import admit_account
from accounts.models import User

_SESSION_KEY = "newcomer"
_TIMEOUT_SECONDS = 900


@dataclass(frozen=True, slots=True)
class PendingSignup:
    """A provider's account that waits in the session until its user has chosen a name."""

    provider: str
    uid: str
    nickname: str
    next_url: str | None
    arrived_at: float

    def save(self, request: HttpRequest) -> None:
        request.session[_SESSION_KEY] = asdict(self)

    @classmethod
    def load(cls, request: HttpRequest) -> "PendingSignup | None":
        saved = request.session.get(_SESSION_KEY)
        oldest = time.time() - _TIMEOUT_SECONDS
        return cls(**saved) if saved and saved["arrived_at"] >= oldest else None


def complete_signup(request: HttpRequest, pending: PendingSignup, name: str) -> HttpResponse:
    """Create the member and log in. Raise ValidationError for the name, or as `admit_account`."""
    name = get_adapter(request).clean_username(name)
    try:
        user = _create_member(request, pending, name)
    except IntegrityError:
        # A double click, or someone took the name between its check and now.
        account = SocialAccount.objects.filter(provider=pending.provider, uid=pending.uid).first()
        if account is None:
            raise ValidationError(_("That name is taken.")) from None
        user = account.user
    request.session.pop(_SESSION_KEY, None)
    response: HttpResponse = perform_login(request, user, redirect_url=pending.next_url)
    return response


@transaction.atomic
def _create_member(request: HttpRequest, pending: PendingSignup, name: str) -> User:
    user: User = get_adapter(request).new_user(request)
    admit_account(request, user)
    if user.pk is None:
        user.set_unusable_password()
    user.username, user.is_guest = name, False
    user.save()
    user.open_balance()
    login = {"provider": pending.provider, "uid": pending.uid}
    SocialAccount.objects.create(user=user, extra_data={"nickname": pending.nickname}, **login)
    return user
