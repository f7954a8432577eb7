from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class PuzzlesConfig(AppConfig):
    name = "review.puzzles"
    verbose_name = _("Puzzles")

    def ready(self) -> None:
        from django.contrib.auth.signals import user_logged_in

        from accounts.privacy.erasure import users_erased
        from review.puzzles.progress import adopt_visitor_progress
        from review.puzzles.services import erase_puzzle_history

        user_logged_in.connect(adopt_visitor_progress)
        users_erased.connect(erase_puzzle_history)
