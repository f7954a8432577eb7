from django.contrib.auth.hashers import Argon2PasswordHasher
from django.contrib.auth.password_validation import MinimumLengthValidator
from django.utils.translation import gettext as _


class Argon2Hasher(Argon2PasswordHasher):
    """OWASP's Argon2id setting. Django's takes 100 MiB a login, too much for a hall at once."""

    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1


class PasswordLengthValidator(MinimumLengthValidator):
    def get_error_message(self) -> str:
        """Django's own lacks a Simplified Chinese translation."""
        return _("That password is too short.")
