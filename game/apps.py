from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class GameConfig(AppConfig):
    name = "game"
    verbose_name = _("Tables")

    def ready(self) -> None:
        from accounts.privacy.erasure import users_erased
        from game.live.runtime import notify_workers
        from game.signals import table_changed
        from game.storage.erasure import queue_erasures
        from game.storage.results.practice_ratings import erase_practice_results

        table_changed.connect(notify_workers)
        users_erased.connect(queue_erasures)
        users_erased.connect(erase_practice_results)
