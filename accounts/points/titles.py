"""What a player is called for their points."""

from django.utils.translation import gettext_lazy as _

LOWEST = _("Bonded labourer")
TITLES = [
    (500, _("Day labourer")),
    (1_500, _("Farmhand")),
    (2_500, _("Tenant farmer")),
    (4_000, _("Smallholder")),
    (6_000, _("Rich farmer")),
    (10_000, _("Shopkeeper")),
    (20_000, _("Merchant")),
    (40_000, _("Small landlord")),
    (100_000, _("Great landlord")),
]


def title_for(points: int) -> str:
    return str(next((title for least, title in reversed(TITLES) if points >= least), LOWEST))


def get_next_title(points: int) -> tuple[int, str] | None:
    return next(((least, str(title)) for least, title in TITLES if points < least), None)
