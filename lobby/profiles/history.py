"""A player's history of matches, and the matches in their ledger."""

from collections.abc import Sequence

from django.db.models import Prefetch, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from accounts.models import LedgerEntry, User
from game.models import Match, Result
from lobby.profiles.stats import get_visible_results

OUTCOMES = {"won": _("Won"), "lost": _("Lost"), "drawn": _("Drawn")}
_OUTCOME_FILTERS = {"won": Q(score__gt=0), "lost": Q(score__lt=0), "drawn": Q(score=0)}


def get_match_history(user: User, reader: User | None, game: str, outcome: str) -> QuerySet[Result]:
    """Return the results that the reader may see, of one game and outcome if these are given."""
    results = get_visible_results(user, reader)
    if game:
        results = results.filter(game=game)
    if outcome:
        results = results.filter(_OUTCOME_FILTERS[outcome], voided=False)
    # Not a join, which would read a match for every row that a late page skips.
    return results.prefetch_related(Prefetch("match", _get_matches()))


def attach_matches(entries: Sequence[LedgerEntry]) -> list[tuple[LedgerEntry, Match | None]]:
    found = _get_matches().in_bulk({entry.match for entry in entries if entry.match})
    return [(entry, found.get(entry.match)) for entry in entries]


def _get_matches() -> QuerySet[Match]:
    seats = Prefetch("results", Result.objects.select_related("user").order_by("seat"))
    computers = Prefetch("results", Result.objects.filter(user=None), to_attr="computer_results")
    return Match.objects.defer("record").prefetch_related(seats, computers)
