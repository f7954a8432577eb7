"""The built-in portraits. Each has a picture in `static/img/avatars/`."""

import secrets

from django.db import models
from django.utils.translation import gettext_lazy as _


class Avatar(models.TextChoices):
    PANDA = "panda", _("Panda")
    TIGER = "tiger", _("Tiger")
    RABBIT = "rabbit", _("Rabbit")
    FOX = "fox", _("Fox")
    FROG = "frog", _("Frog")
    PIG = "pig", _("Pig")


def random_avatar() -> str:
    return secrets.choice(Avatar.values)
