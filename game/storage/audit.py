"""Checking the books. Each check is one query, and so sees one moment even while people play."""

from collections.abc import Callable, Iterator
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from accounts.models import Balance, LedgerEntry, Skill, Standing, Tally
from accounts.points.ledger import Reason
from accounts.ranking.leaderboards import ALL_GAMES, ALL_TIME, Leaderboard
from accounts.ranking.weights import FULL_WEIGHT
from accounts.ratings import Estimate
from game.models import Match, Result
from game.models.matches import IS_WIN
from game.models.recounts import RatingRecount, RewardRecount
from game.rules import GAMES


def _total(rows: QuerySet[Any], group: str, of: Any) -> Coalesce:
    return Coalesce(Subquery(rows.order_by().values(group).annotate(total=of).values("total")), 0)


def _wrong_balances() -> Iterator[str]:
    entries = LedgerEntry.objects.filter(user=OuterRef("user"))
    balances = Balance.objects.annotate(booked=_total(entries, "user", Sum("amount")))
    for balance in balances.exclude(points=F("booked")):
        yield f"player {balance.pk} has {balance.points}, and the ledger says {balance.booked}"


def _unbalanced_matches() -> Iterator[str]:
    matches = LedgerEntry.objects.filter(reason=Reason.MATCH).order_by().values_list("match")
    for match, total in matches.annotate(total=Sum("amount")).exclude(total=0):
        yield f"match {match} sums to {total}"


def _misbooked_results() -> Iterator[str]:
    # Found by match alone: given the choice, SQLite would search by reason.
    entries = LedgerEntry.objects.filter(match=OuterRef("match"))
    own = Sum("amount", filter=Q(user=OuterRef("user"), reason=Reason.MATCH))
    results = Result.objects.exclude(user=None).annotate(
        paid=_total(entries, "match", own), due=F("score") * F("match__stake")
    )
    for row in results.exclude(paid=F("due")):
        yield f"player {row.user_id} got {row.paid} for match {row.match_id}, not {row.due}"


def _wrong_standings() -> Iterator[str]:
    rated = Result.objects.filter(user=OuterRef("user"), rating__isnull=False)
    boards = [Leaderboard("points", ALL_GAMES, ALL_TIME, of_bots).key for of_bots in (False, True)]
    lines = Standing.objects.filter(board__in=boards)
    counted = F("score") * F("match__stake") * F("match__weight") / FULL_WEIGHT
    won = lines.annotate(won=_total(rated, "user", Sum(counted)))
    for line in won.exclude(value=F("won")):
        yield f"player {line.user_id} is listed with {line.value}, and won {line.won}"


def _wrong_tallies() -> Iterator[str]:
    same = {"board": OuterRef("board"), "value": OuterRef("value")}
    listed = Standing.objects.filter(listed=True)
    tallies = Tally.objects.annotate(found=_total(listed.filter(**same), "board", Count("pk")))
    for tally in tallies.exclude(players=F("found")):
        yield f"{tally.board} has {tally.found} at {tally.value}, and is tallied {tally.players}"
    untallied = listed.annotate(tallied=_total(Tally.objects.filter(**same), "board", Count("pk")))
    for line in untallied.filter(tallied=0):
        yield f"{line.board} has no tally for {line.value}"


def _unreversed_voids() -> Iterator[str]:
    voided = Match.objects.filter(unranked=Match.Unranked.VOIDED)
    entries = LedgerEntry.objects.filter(match__in=voided.values("pk")).order_by()
    totals = entries.values_list("match", "user").annotate(total=Sum("amount"))
    for match, user, total in totals.exclude(total=0):
        yield f"player {user} still has {total} from the voided match {match}"
    for row in Result.objects.filter(voided=True, rating__isnull=False).filter(_is_settled()):
        yield f"player {row.user_id} still has a rating from the voided match {row.match_id}"


def _broken_rating_histories() -> Iterator[str]:
    earlier = _rated_results().filter(game=OuterRef("game"), pk__lt=OuterRef("pk"))
    previous = Coalesce(Subquery(earlier.values("rating")[:1]), Estimate().rating)
    results = Result.objects.filter(_is_settled(), rating__isnull=False).annotate(previous=previous)
    for row in results.exclude(rating=F("previous") + F("rating_change")):
        yield f"player {row.user_id} did not start match {row.match_id} at {row.previous}"


def _differing_ratings() -> Iterator[str]:
    own = _rated_results().filter(game=OuterRef("game"))
    skills = Skill.objects.filter(_is_settled()).annotate(
        last_mu=Coalesce(Subquery(own.values("mu")[:1]), 0.0),
        played=_total(own, "user", Count("pk")),
    )
    for skill in skills.exclude(mu=F("last_mu"), matches=F("played")):
        yield f"player {skill.user_id}'s rating at {skill.game} is not that of their last match"
    for game in GAMES:
        boards = [Leaderboard("rating", game, ALL_TIME, of_bots).key for of_bots in (False, True)]
        lines = Standing.objects.filter(_is_settled(game), board__in=boards)
        last = Coalesce(Subquery(_rated_results().filter(game=game).values("rating")[:1]), 0)
        for line in lines.annotate(last=last).exclude(value=F("last")):
            yield f"player {line.user_id} is on {line.board} with {line.value}, not {line.last}"


def _wrong_streaks() -> Iterator[str]:
    played = Result.objects.filter(user=OuterRef("user"), voided=False)
    last_other = played.exclude(IS_WIN).order_by("-pk").values("pk")[:1]
    balances = Balance.objects.exclude(user__in=RewardRecount.objects.values("user"))
    counted = balances.annotate(since=Coalesce(Subquery(last_other), 0)).annotate(
        wins=_total(played.filter(pk__gt=OuterRef("since")), "user", Count("pk"))
    )
    for balance in counted.exclude(streak=F("wins")):
        yield f"player {balance.pk} has a streak of {balance.streak}, and won {balance.wins}"


def _rated_results() -> QuerySet[Result]:
    """Return the outer row's user's, newest first."""
    return Result.objects.filter(user=OuterRef("user"), rating__isnull=False).order_by("-pk")


def _is_settled(game: str | None = None) -> Q:
    """Leave out a game, by default the outer row's, while it is being rated again."""
    return ~Q(Exists(RatingRecount.objects.filter(game=game or OuterRef("game"))))


CHECKS: dict[str, Callable[[], Iterator[str]]] = {
    "each balance equals its ledger": _wrong_balances,
    "each match's own entries sum to zero": _unbalanced_matches,
    "each result was paid once, at its stake": _misbooked_results,
    "the all-time board equals the rated results": _wrong_standings,
    "each board's places follow from its lines": _wrong_tallies,
    "each voided match is reversed in full": _unreversed_voids,
    "each rating follows from the one before": _broken_rating_histories,
    "each rating is the same on the profile and the all-time board": _differing_ratings,
    "each streak equals the results": _wrong_streaks,
}
