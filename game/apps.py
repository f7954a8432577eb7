from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class GameConfig(AppConfig):
    name = "game"
    verbose_name = _("Tables")

    def ready(self) -> None:
        from accounts.privacy.erasure import users_erased
        from game.storage.erasure import queue_erasures

        users_erased.connect(queue_erasures)
