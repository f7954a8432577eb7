"""Our rules for names, guests and bans, where allauth asks for them."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from accounts import ban_notices
from accounts.authentication import refuse_banned_browser
from accounts.models import SiteRules, User
from accounts.moderation.word_filter import validate_no_filtered_words
from accounts.names import tidy_name, validate_name
from accounts.points.ledger import open_account


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        """Asked before any new member is made, by password or through a provider."""
        refuse_banned_browser(request)
        return SiteRules.current().registration_open

    def new_user(self, request: HttpRequest) -> User:
        """A guest who registers stays the same user, and so keeps points and seat."""
        return User.objects.filter(pk=request.user.pk or 0, is_guest=True).first() or User()

    def clean_username(self, username: str, shallow: bool = False) -> str:
        name = tidy_name(username)
        validate_name(name)
        validate_no_filtered_words(name)
        user = self.new_user(self.request)
        if user.is_muted and name != user.username:
            raise ValidationError(_("You cannot change this while you are muted."))
        if User.objects.named(name).exclude(pk=user.pk).exists():
            raise ValidationError(_("That name is taken."))
        return name

    @transaction.atomic
    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        user.is_guest = False
        super().save_user(request, user, form)
        open_account(user)
        return user

    def set_password(self, user: User, password: str) -> None:
        """Write the password alone, so as not to undo a ban or a new name that came meanwhile."""
        user.set_password(password)
        user.save(update_fields=["password", "access_changed_at"])

    def respond_user_inactive(self, request: HttpRequest, user: User) -> HttpResponse:
        ban_notices.note_refused_login(request, user)
        raise ban_notices.denial(user)

    def add_message(self, *args: Any, **kwargs: Any) -> None:
        """The header already shows who is logged in."""
