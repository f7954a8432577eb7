"""allauth's hooks, with this site's rules for names, guests and bans."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from accounts.authentication import reject_banned_session
from accounts.models import SiteRules, User
from accounts.moderation import bans
from accounts.moderation.word_filter import clean_player_name


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        """Tell whether anyone may register. Sign-ups through a provider ask this too."""
        reject_banned_session(request)
        return SiteRules.current().registration_open

    def new_user(self, request: HttpRequest) -> User:
        """Return the logged-in guest, who thus keeps their points and seat, or else a new user."""
        return User.objects.filter(pk=request.user.pk or 0, is_guest=True).first() or User()

    def clean_username(self, username: str, shallow: bool = False) -> str:
        name = clean_player_name(username)
        user = self.new_user(self.request)
        if user.is_muted and name != user.username:
            raise ValidationError(_("You cannot change this while you are muted."))
        if User.objects.is_name_taken(name, other_than=user):
            raise ValidationError(_("That name is taken."))
        return name

    @transaction.atomic
    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        user.is_guest = False
        super().save_user(request, user, form)
        user.open_balance()
        return user

    def set_password(self, user: User, password: str) -> None:
        """Save only the password, so as not to undo a ban or a rename that came meanwhile."""
        user.set_password(password)
        user.save(update_fields=["password", "access_changed_at"])

    def respond_user_inactive(self, request: HttpRequest, user: User) -> HttpResponse:
        bans.remember_banned_login(request, user)
        raise bans.build_ban_error(user)

    def add_message(self, *args: Any, **kwargs: Any) -> None:
        """Drop allauth's messages, as the header already shows who is logged in."""
