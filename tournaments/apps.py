from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class TournamentsConfig(AppConfig):
    name = "tournaments"
    verbose_name = _("Tournaments")

    def ready(self) -> None:
        from accounts.privacy.erasure import users_erased
        from game import signals
        from tournaments import privacy, sweeper

        signals.worker_started.connect(sweeper.start)
        signals.table_finished.connect(sweeper.note_finished_table)
        signals.matches_voided.connect(sweeper.collect_voided_results)
        users_erased.connect(privacy.erase_users)
