"""Tells players whether a table's current or next match is rated, and if not, why."""

from typing import TypedDict

from django.utils.translation import gettext as _

from accounts.ranking.match_weights import FULL_WEIGHT
from game.models import ListedSeat, Match, Table
from game.storage.results.ratings import get_weights
from game.tables.state import SeatedPlayer, can_be_rated_together


class RatingStatus(TypedDict):
    weight: int | None
    unranked: str | None
    message: str


def get_rating_status(table: Table) -> RatingStatus:
    if not table.terms.get("rated"):
        message = _(table.policy.unrated_label)
        return RatingStatus(weight=None, unranked=Match.Unranked.CASUAL, message=message)
    running = None
    if table.phase == "playing":
        running = table.matches.filter(ended_at=None).only("table", "weight", "unranked").first()
    players = [
        SeatedPlayer(user.username, user.pk, member=not user.is_guest, owner=user.owner_id)
        for user in table.players.all()
    ]
    seats = [seat for seat in table.seats if seat]
    has_computer = any(seat["bot"] for seat in seats)
    if table.policy.holds_seats and not has_computer and (running or len(players) < len(seats)):
        # Those who are absent or done are not among `players`, so only the match can tell.
        running = table.matches.order_by("started_at").only("table", "weight", "unranked").last()
        if running is None or running.unranked:
            return RatingStatus(
                weight=None, unranked=Match.Unranked.COMPANY, message=_("Not rated")
            )
    if (running and running.unranked) or has_computer or not can_be_rated_together(players):
        message = _explain_unrated_players(seats)
        return RatingStatus(weight=None, unranked=Match.Unranked.COMPANY, message=message)
    weight = running.weight if running else get_weights([players])[0]
    if weight < FULL_WEIGHT:
        message = _("Rated at %(weight)s%%: these players meet often") % {"weight": weight}
    elif len(seats) < len(table.seats):
        message = _("Rated, if all are registered")
    else:
        message = _("Rated")
    return RatingStatus(weight=weight, unranked=None, message=message)


def _explain_unrated_players(seats: list[ListedSeat]) -> str:
    if any(seat["bot"] for seat in seats):
        return _("Not rated: a computer is playing")
    if all(seat.get("program") for seat in seats):
        return _("Not rated: bots of one owner")
    if any(seat.get("program") for seat in seats):
        return _("Not rated: bots with people")
    return _("Not rated: a guest is playing")
