"""The password hasher and validator that the settings name."""

from django.contrib.auth.hashers import Argon2PasswordHasher
from django.contrib.auth.password_validation import MinimumLengthValidator
from django.utils.translation import gettext as _


class Argon2Hasher(Argon2PasswordHasher):
    """Argon2id with OWASP's parameters. Django's take 100 MiB a login, too much for a crowd."""

    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1


class PasswordLengthValidator(MinimumLengthValidator):
    def get_error_message(self) -> str:
        """Return a message of our own, as Django's has no Simplified Chinese translation."""
        return _("That password is too short.")
