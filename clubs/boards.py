"""A night's board, and the ladder over past nights and tournaments.

They are added up from the results each time, so they follow a void or a correction.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from django.db.models import Count, Sum

from accounts.models import User
from clubs.models import Club, Night
from game.models import Result
from tournaments.models import Participant

Value = TypeVar("Value", int, tuple[int, int])


@dataclass(frozen=True, slots=True)
class BoardRow:
    place: int
    user: User
    total: int
    matches: int

    @property
    def score(self) -> str:
        return f"{self.total:+}" if self.total else "0"


@dataclass(frozen=True, slots=True)
class LadderRow:
    place: int
    user: User
    score: int
    wins: int
    played: int


def get_board(night: Night | None) -> list[BoardRow]:
    return get_boards([night])[night.pk] if night else []


def get_boards(nights: Collection[Night]) -> dict[int, list[BoardRow]]:
    """Return each night's people by their total score, under its id. Computers are left out."""
    results = Result.objects.filter(match__night_match__night__in=nights, voided=False)
    sums = results.exclude(user=None).values_list("match__night_match__night", "user")
    totals: dict[int, dict[int, int]] = {night.pk: {} for night in nights}
    counts = {}
    for night_id, user_id, total, count in sums.annotate(Sum("score"), Count("pk")):
        totals[night_id][user_id], counts[night_id, user_id] = int(total), count
    users = User.objects.in_bulk({user_id for _night, user_id in counts})
    return {
        night_id: [
            BoardRow(place, users[user_id], scores[user_id], counts[night_id, user_id])
            for user_id, place in rank(scores).items()
        ]
        for night_id, scores in totals.items()
    }


def get_winners(board: Sequence[BoardRow]) -> list[BoardRow]:
    return [row for row in board if row.place == 1]


def get_ladder(club: Club) -> list[LadderRow]:
    """Rank everyone who has played, by points and then wins.

    A night or a tournament gives a point for coming, and one for each player who finished lower.
    """
    points: Counter[int] = Counter()
    wins: Counter[int] = Counter()
    played: Counter[int] = Counter()
    for places in _list_places(club):
        in_order = sorted(places.values())
        for user_id, place in places.items():
            points[user_id] += 1 + len(in_order) - bisect_right(in_order, place)
            wins[user_id] += place == 1
            played[user_id] += 1
    users = User.objects.filter(is_active=True).in_bulk(list(played))
    return [
        LadderRow(place, users[pk], points[pk], wins[pk], played[pk])
        for pk, place in rank({pk: (points[pk], wins[pk]) for pk in users}).items()
    ]


def rank(values: Mapping[int, Value]) -> dict[int, int]:
    """Return each key's place, best first. The highest value is first, and equals share a place."""
    ascending = sorted(values.values())
    places = {key: 1 + len(values) - bisect_right(ascending, values[key]) for key in values}
    return dict(sorted(places.items(), key=lambda item: (item[1], item[0])))


def _list_places(club: Club) -> list[dict[int, int]]:
    """Return the users' places in each past night and tournament."""
    boards = get_boards(list(club.nights.exclude(ended_at=None))).values()
    placed = Participant.objects.filter(tournament__club=club.code, place__isnull=False)
    tournaments: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for participant in placed:
        tournaments[participant.tournament_id][participant.user_id] = participant.place or 0
    return [*({row.user.pk: row.place for row in board} for board in boards), *tournaments.values()]
