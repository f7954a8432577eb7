from django.contrib.auth.hashers import Argon2PasswordHasher


class Argon2Hasher(Argon2PasswordHasher):
    """OWASP's Argon2id setting. Django's takes 100 MiB a login, too much for a hall at once."""

    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1
