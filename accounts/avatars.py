"""An avatar is the name of a picture in `static/img/avatars/`, or the key of an upload."""

import secrets

from django.db import models
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

PHOTO_PREFIX = "photo-"


class Avatar(models.TextChoices):
    RAT = "rat", _("Rat")
    OX = "ox", _("Ox")
    TIGER = "tiger", _("Tiger")
    RABBIT = "rabbit", _("Rabbit")
    DRAGON = "dragon", _("Dragon")
    SNAKE = "snake", _("Snake")
    HORSE = "horse", _("Horse")
    GOAT = "goat", _("Goat")
    MONKEY = "monkey", _("Monkey")
    ROOSTER = "rooster", _("Rooster")
    DOG = "dog", _("Dog")
    PIG = "pig", _("Pig")
    PANDA = "panda", _("Panda")
    FOX = "fox", _("Fox")
    FROG = "frog", _("Frog")
    CAT = "cat", _("Cat")
    CRANE = "crane", _("Crane")
    KOI = "koi", _("Koi")
    OWL = "owl", _("Owl")
    TURTLE = "turtle", _("Turtle")
    DUCK = "duck", _("Duck")
    ELEPHANT = "elephant", _("Elephant")
    DEER = "deer", _("Deer")
    LOTUS = "lotus", _("Lotus")
    BLOSSOM = "blossom", _("Plum blossom")
    PEACH = "peach", _("Peach")
    BUN = "bun", _("Steamed bun")
    LANTERN = "lantern", _("Lantern")
    GRANDMA = "grandma", _("Grandma")
    GRANDPA = "grandpa", _("Grandpa")


_ONLY_BY_CHOICE = (Avatar.GRANDMA, Avatar.GRANDPA, Avatar.TURTLE, Avatar.DUCK)
"""Someone could be offended to be given one of these."""


def random_avatar() -> str:
    return secrets.choice([name for name in Avatar.values if name not in _ONLY_BY_CHOICE])


def avatar_url(avatar: str) -> str:
    if avatar.startswith(PHOTO_PREFIX):
        return reverse("photo", args=[avatar])
    return static(f"img/avatars/{avatar}.svg")
