from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in, user_logged_out
from django.utils.translation import gettext_lazy as _


class AccountsConfig(AppConfig):
    name = "accounts"
    verbose_name = _("Players and points")

    def ready(self) -> None:
        from accounts.authentication import note_logout
        from accounts.profile.language import note_login

        user_logged_in.connect(note_login)
        user_logged_out.connect(note_logout)
