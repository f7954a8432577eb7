"""The titles that players earn with their points."""

from dataclasses import dataclass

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


@dataclass(frozen=True, slots=True)
class TitleProgress:
    """The way to the next title: `earned` points of the `step` from the present title."""

    next_title: str
    missing: int
    earned: int
    step: int


def get_title_progress(points: int) -> TitleProgress | None:
    """Return the way to the next title, or None at the highest."""
    if (following := get_next_title(points)) is None:
        return None
    needed, title = following
    start = max((reached for reached, _title in TITLES if reached <= points), default=0)
    return TitleProgress(title, needed - points, max(0, points - start), needed - start)
