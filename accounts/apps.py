from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in, user_logged_out
from django.utils.translation import gettext_lazy as _


class AccountsConfig(AppConfig):
    name = "accounts"
    verbose_name = _("Players and points")

    def ready(self) -> None:
        from accounts.authentication import recheck_sockets_on_logout
        from accounts.profile.language import sync_language_on_login

        user_logged_in.connect(sync_language_on_login)
        user_logged_out.connect(recheck_sockets_on_logout)
