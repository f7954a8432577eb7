"""A player's statistics, in all and at each game.

Anyone may see a player's totals and ratings. All else is drawn from the results that the reader may
see, so it tells a stranger nothing of private tables. No match's record is read.
"""

from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import Any

from django.db.models import Count, Prefetch, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.rating_formula import Estimate
from game.models import IS_WIN, Match, Result
from game.rules import GAMES
from lobby.profiles.accuracy import Accuracy, get_accuracy
from lobby.profiles.chart import MAX_VALUES, Chart, build_chart

ROLES = {"doudizhu": {1: _("As landlord"), 2: _("As peasant")}}
"""The roles in a game of teams, by the size of the team."""


@dataclass(frozen=True, slots=True)
class Totals:
    matches: int = 0
    wins: int = 0
    losses: int = 0

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(
            self.matches + other.matches, self.wins + other.wins, self.losses + other.losses
        )

    @property
    def draws(self) -> int:
        return self.matches - self.wins - self.losses

    @property
    def win_rate(self) -> str:
        return f"{self.wins / self.matches:.0%}" if self.matches else "–"


@dataclass(frozen=True, slots=True)
class GameStats:
    """A player's results at one game, rated or not."""

    game: str
    title: str
    totals: Totals
    roles: list[tuple[str, Totals]]
    best_hand: Result | None
    """At cards, the win with the highest score."""
    estimate: Estimate | None
    rating_chart: Chart | None
    score_chart: Chart | None
    """The running score, where there is no rating to chart."""
    accuracy: Accuracy | None


@dataclass(frozen=True, slots=True)
class Streaks:
    current: int
    longest: int


def get_visible_results(user: User, reader: User | None) -> QuerySet[Result]:
    """Return the user's results, newest first. Only they see those from private tables."""
    results = user.results.order_by("-pk")
    return results if reader == user else results.filter(public=True)


def get_game_stats(user: User, reader: User | None) -> list[GameStats]:
    """Return the statistics of each game that the user has played, the most played first."""
    groups = user.results.filter(voided=False).values("game", "team_size", "public")
    counts = groups.annotate(
        matches=Count("pk"),
        wins=Count("pk", filter=Q(score__gt=0)),
        losses=Count("pk", filter=Q(score__lt=0)),
    )
    estimates = {skill.game: skill.estimate for skill in user.skills.all()}
    visible = get_visible_results(user, reader).filter(voided=False)
    found = []
    for game, rules in GAMES.items():
        if not (rows := [row for row in counts if row["game"] == game]):
            continue
        shown = [row for row in rows if row["public"] or reader == user]
        roles = [
            (str(label), _add_up([row for row in shown if row["team_size"] == size]))
            for size, label in ROLES.get(game, {}).items()
            if shown
        ]
        results = visible.filter(game=game)
        best = None if rules.is_board_game else _find_best_hand(results)
        rating_chart = _build_rating_chart(results)
        score_chart = None if rating_chart else _build_score_chart(results)
        details = roles, best, estimates.get(game), rating_chart, score_chart
        found.append(GameStats(game, rules.title, _add_up(rows), *details, get_accuracy(results)))
    return sorted(found, key=lambda stats: -stats.totals.matches)


def get_streaks(user: User, reader: User | None) -> Streaks:
    """Return the runs of wins over all games, counted as for the reward."""
    results = get_visible_results(user, reader).filter(voided=False)
    won = results.annotate(won=IS_WIN).values_list("won", flat=True)
    runs = [sum(run) for _won, run in groupby(won)] or [0]
    return Streaks(current=runs[0], longest=max(runs))


def build_points_chart(user: User) -> Chart | None:
    """Chart the balance after each of the latest entries of the ledger."""
    # The line starts after the oldest entry, as the welcome gift would flatten the rest.
    entries = list(user.ledger.values_list("created_at", "amount")[:MAX_VALUES])[::-1][1:]
    return _build_running_chart(user.points - sum(amount for _at, amount in entries), entries)


def _add_up(rows: list[Any]) -> Totals:
    return sum((Totals(row["matches"], row["wins"], row["losses"]) for row in rows), Totals())


def _find_best_hand(results: QuerySet[Result]) -> Result | None:
    stake = Prefetch("match", Match.objects.only("stake"))
    wins = results.filter(score__gt=0).exclude(match__in=Match.objects.filter(sealed=True))
    return wins.order_by("-score", "-pk").prefetch_related(stake).first()


def _build_rating_chart(results: QuerySet[Result]) -> Chart | None:
    rated = results.filter(rating__isnull=False)
    rows: list[Any] = list(
        rated.values_list("match__ended_at", "rating", "rating_change")[:MAX_VALUES]
    )
    if not rows:
        return None
    _at, first, change = rows[-1]
    return build_chart(first - change, [row[:2] for row in reversed(rows)])


def _build_score_chart(results: QuerySet[Result]) -> Chart | None:
    scores = list(results.values_list("match__ended_at", "score")[:MAX_VALUES])
    return _build_running_chart(0, scores[::-1])


def _build_running_chart(start: int, changes: list[Any]) -> Chart | None:
    """Chart the running total of (time, amount) pairs, oldest first, if there are several."""
    if len(changes) < 2:
        return None
    times, amounts = zip(*changes, strict=True)
    totals = [start + total for total in accumulate(amounts)]
    return build_chart(start, list(zip(times, totals, strict=True)))
