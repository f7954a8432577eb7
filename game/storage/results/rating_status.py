"""Whether and how much the match at a table counts: the one in play, or else the next."""

from typing import TypedDict

from django.utils.translation import gettext as _

from accounts.ranking.weights import FULL_WEIGHT
from game import models
from game.storage.results.matches import weight_among
from game.tables.state import SeatedPlayer, can_be_rated_together

Unranked = models.Match.Unranked


class RatingStatus(TypedDict):
    weight: int | None
    unranked: str | None
    message: str


def get_rating_status(table: models.Table) -> RatingStatus:
    if not table.terms.get("rated"):
        return RatingStatus(
            weight=None, unranked=Unranked.CASUAL, message=_(table.policy.unrated_label)
        )
    running = None
    if table.phase == "playing":
        running = table.matches.filter(ended_at=None).only("table", "weight", "unranked").first()
    people = [
        SeatedPlayer(user.username, user.pk, member=not user.is_guest, owner=user.owner_id)
        for user in table.players.all()
    ]
    seats = [seat for seat in table.seats if seat]
    if (
        (running and running.unranked)
        or any(s["bot"] for s in seats)
        or not can_be_rated_together(people)
    ):
        return RatingStatus(weight=None, unranked=Unranked.COMPANY, message=_why_company(seats))
    weight = running.weight if running else weight_among(people)
    if weight < FULL_WEIGHT:
        message = _("Rated at %(weight)s%%: these players meet often") % {"weight": weight}
    elif len(seats) < len(table.seats):
        message = _("Rated, if all are registered")
    else:
        message = _("Rated")
    return RatingStatus(weight=weight, unranked=None, message=message)


def _why_company(seats: list[models.ListedSeat]) -> str:
    if any(seat["bot"] for seat in seats):
        return _("Not rated: a computer is playing")
    if all(seat.get("program") for seat in seats):
        return _("Not rated: bots of one owner")
    if any(seat.get("program") for seat in seats):
        return _("Not rated: bots with people")
    return _("Not rated: a guest is playing")
