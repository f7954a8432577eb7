"""Consistency checks of points, ratings and leaderboards, for the `audit` command.

Each comparison is one query, so it sees a consistent snapshot even while people play.
"""

from collections.abc import Callable, Iterator
from datetime import timedelta
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from accounts.models import Balance, LedgerEntry, Skill, Standing, Tally, UntalliedMatch
from accounts.points.ledger import Reason
from accounts.ranking.leaderboards import ALL_GAMES, ALL_TIME, Leaderboard, get_day_period
from accounts.ranking.match_weights import FULL_WEIGHT
from accounts.rating_formula import Estimate
from accounts.site_time import site_date
from game.models import IS_WIN, Match, RatingRecount, Result, RewardRecount
from game.rules import GAMES


def _aggregate(rows: QuerySet[Any], group: str, of: Any) -> Coalesce:
    return Coalesce(Subquery(rows.order_by().values(group).annotate(total=of).values("total")), 0)


def _find_wrong_balances() -> Iterator[str]:
    entries = LedgerEntry.objects.filter(user=OuterRef("user"))
    balances = Balance.objects.annotate(booked=_aggregate(entries, "user", Sum("amount")))
    for balance in balances.exclude(points=F("booked")):
        yield f"player {balance.pk} has {balance.points}, and the ledger says {balance.booked}"


def _find_unbalanced_matches() -> Iterator[str]:
    matches = LedgerEntry.objects.filter(reason=Reason.MATCH).order_by().values_list("match")
    for match, total in matches.annotate(total=Sum("amount")).exclude(total=0):
        yield f"match {match} sums to {total}"


def _find_mispaid_results() -> Iterator[str]:
    # Filter by match alone: given the choice, SQLite would use the index on reason.
    entries = LedgerEntry.objects.filter(match=OuterRef("match"))
    own = Sum("amount", filter=Q(user=OuterRef("user"), reason=Reason.MATCH))
    paid, due = _aggregate(entries, "match", own), F("score") * F("match__stake")
    results = Result.objects.exclude(user=None).annotate(paid=paid, due=due)
    for row in results.exclude(paid=F("due")):
        yield f"player {row.user_id} got {row.paid} for match {row.match_id}, not {row.due}"


def _find_wrong_all_time_winnings() -> Iterator[str]:
    yield from _find_wrong_winnings(ALL_TIME, _get_tallied_results())
    lines = _get_winnings(ALL_TIME).filter(user=OuterRef("user"))
    for balance in Balance.objects.filter(Exists(_get_tallied_results()), ~Exists(lines)):
        yield f"player {balance.pk} has rated results, and is not listed"


def _find_wrong_daily_winnings() -> Iterator[str]:
    for days_ago in (0, 1):
        period = get_day_period(site_date() - timedelta(days=days_ago))
        results = _get_tallied_results().filter(match__receipt__periods__icontains=period)
        yield from _find_wrong_winnings(period, results)


def _find_wrong_winnings(period: str, results: QuerySet[Result]) -> Iterator[str]:
    counted = F("score") * F("match__stake") * F("match__weight") / FULL_WEIGHT
    won = _get_winnings(period).annotate(won=_aggregate(results, "user", Sum(counted)))
    for row in won.exclude(value=F("won")):
        yield f"player {row.user_id} is listed with {row.value}, and won {row.won}"


def _find_wrong_tallies() -> Iterator[str]:
    same = {"board": OuterRef("board"), "value": OuterRef("value")}
    listed = Standing.objects.filter(listed=True)
    tallies = Tally.objects.annotate(found=_aggregate(listed.filter(**same), "board", Count("pk")))
    for tally in tallies.exclude(players=F("found")):
        yield f"{tally.board} has {tally.found} at {tally.value}, and is tallied {tally.players}"
    tallied = _aggregate(Tally.objects.filter(**same), "board", Count("pk"))
    for row in listed.annotate(tallied=tallied).filter(tallied=0):
        yield f"{row.board} has no tally for {row.value}"


def _find_unreversed_voids() -> Iterator[str]:
    voided = Match.objects.filter(unranked=Match.Unranked.VOIDED)
    entries = LedgerEntry.objects.filter(match__in=voided.values("pk")).order_by()
    totals = entries.values_list("match", "user").annotate(total=Sum("amount"))
    for match, user, total in totals.exclude(total=0):
        yield f"player {user} still has {total} from the voided match {match}"
    for row in Result.objects.filter(voided=True, rating__isnull=False).filter(_has_no_recount()):
        yield f"player {row.user_id} still has a rating from the voided match {row.match_id}"


def _find_broken_rating_histories() -> Iterator[str]:
    earlier = _get_rated_results().filter(game=OuterRef("game"), pk__lt=OuterRef("pk"))
    previous = Coalesce(Subquery(earlier.values("rating")[:1]), Estimate().rating)
    rated = Result.objects.filter(_has_no_recount(), rating__isnull=False).annotate(before=previous)
    for row in rated.exclude(rating=F("before") + F("rating_change")):
        yield f"player {row.user_id} did not start match {row.match_id} at {row.before}"


def _find_inconsistent_ratings() -> Iterator[str]:
    own = _get_rated_results().filter(game=OuterRef("game"))
    skills = Skill.objects.filter(_has_no_recount()).annotate(
        last_mu=Coalesce(Subquery(own.values("mu")[:1]), 0.0),
        played=_aggregate(own, "user", Count("pk")),
    )
    for skill in skills.exclude(mu=F("last_mu"), matches=F("played")):
        yield f"player {skill.user_id}'s rating at {skill.game} is not that of their last match"
    for game in GAMES:
        keys = [Leaderboard("rating", game, ALL_TIME, of_bots).key for of_bots in (False, True)]
        standings = Standing.objects.filter(_has_no_recount(game), board__in=keys)
        last = Coalesce(Subquery(_get_tallied_results().filter(game=game).values("rating")[:1]), 0)
        for row in standings.annotate(last=last).exclude(value=F("last")):
            yield f"player {row.user_id} is on {row.board} with {row.value}, not {row.last}"


def _find_wrong_streaks() -> Iterator[str]:
    played = Result.objects.filter(user=OuterRef("user"), voided=False)
    last_other = played.exclude(IS_WIN).order_by("-pk").values("pk")[:1]
    balances = Balance.objects.exclude(user__in=RewardRecount.objects.values("user"))
    wins = _aggregate(played.filter(pk__gt=OuterRef("since")), "user", Count("pk"))
    counted = balances.annotate(since=Coalesce(Subquery(last_other), 0)).annotate(wins=wins)
    for balance in counted.exclude(streak=F("wins")):
        yield f"player {balance.pk} has a streak of {balance.streak}, and won {balance.wins}"


def _get_rated_results() -> QuerySet[Result]:
    """Return the rated results of the outer query's user, newest first."""
    return Result.objects.filter(user=OuterRef("user"), rating__isnull=False).order_by("-pk")


def _get_tallied_results() -> QuerySet[Result]:
    """Like `_get_rated_results`, without those that are still to reach the leaderboards."""
    return _get_rated_results().exclude(match__in=UntalliedMatch.objects.values("match"))


def _get_winnings(period: str) -> QuerySet[Standing]:
    keys = [Leaderboard("points", ALL_GAMES, period, of_bots).key for of_bots in (False, True)]
    return Standing.objects.filter(board__in=keys)


def _has_no_recount(game: str | None = None) -> Q:
    """Return a filter that skips a game (by default the outer row's) during its recount."""
    return ~Q(Exists(RatingRecount.objects.filter(game=game or OuterRef("game"))))


CHECKS: dict[str, Callable[[], Iterator[str]]] = {
    "each balance equals its ledger": _find_wrong_balances,
    "each match's own entries sum to zero": _find_unbalanced_matches,
    "each result was paid once, at its stake": _find_mispaid_results,
    "the all-time board equals the rated results": _find_wrong_all_time_winnings,
    "today's and yesterday's boards equal their rated results": _find_wrong_daily_winnings,
    "each board's places follow from its lines": _find_wrong_tallies,
    "each voided match is reversed in full": _find_unreversed_voids,
    "each rating follows from the one before": _find_broken_rating_histories,
    "each rating is the same on the profile and the all-time board": _find_inconsistent_ratings,
    "each streak equals the results": _find_wrong_streaks,
}
