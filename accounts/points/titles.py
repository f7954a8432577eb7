"""The titles that players earn with their points."""

from django.utils.translation import gettext_lazy as _

_LOWEST = _("Bonded labourer")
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


def get_title(points: int) -> str:
    return str(next((title for needed, title in reversed(TITLES) if points >= needed), _LOWEST))


def get_next_title(points: int) -> tuple[int, str] | None:
    """Return the points that the next title needs, and that title."""
    return next(((needed, str(title)) for needed, title in TITLES if points < needed), None)
