from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ReviewConfig(AppConfig):
    name = "review"
    verbose_name = _("Reviews")

    def ready(self) -> None:
        from accounts.privacy.erasure import users_erased
        from review.services import erase_reviews

        users_erased.connect(erase_reviews)
