"""Fills an empty database with a year of made-up rated Gomoku, in bulk, and audits it."""

import random
import sys
import uuid
from collections import Counter, defaultdict
from datetime import timedelta
from itertools import islice
from typing import Any

import msgspec
from django.core.management import call_command
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from accounts.models import Balance, LedgerEntry, Standing, Tally, User, Victory
from accounts.ranking.leaderboards import ALL_GAMES, ALL_TIME, Leaderboard, get_week_period
from accounts.ranking.rated_matches import RatingReceipt, store_skills
from accounts.rating_formula import Estimate, rate_match
from accounts.site_time import site_date
from game.models import Match, Result, Table

_BATCH = 5000
_OPEN_TABLES = 100
_BUSIEST_MATCHES = 2000
"""One player has this many at any size."""
_SEATS = [{"name": "north", "bot": False}, None]


def populate(players: int, results: int) -> tuple[User, dict[str, Any]]:
    """Return an admin who is last on the leaderboard, and what the pages' addresses need."""
    rng = random.Random(0)
    with transaction.atomic():
        _insert(_make_user(number) for number in range(1, players + 1))
        points, streaks, estimates = _insert_matches(rng, players, results // 2)
        _insert(
            Balance(user_id=user, points=points[user], streak=streaks[user])
            for user in range(1, players + 1)
        )
        _insert_leaderboards(points, estimates)
    if connection.vendor == "postgresql":  # It does this by itself, but not at once.
        connection.cursor().execute("VACUUM ANALYZE")
    call_command("audit", stdout=sys.stderr)
    last = min(estimates, key=lambda user: points[user])
    User.objects.filter(pk=last).update(is_staff=True, is_superuser=True)
    week = get_week_period(site_date())
    player = min(777, players)
    url_values = {"last_page": len(estimates) // 50, "week": week, "player": player, "busiest": 1}
    return User.objects.get(pk=last), url_values


def _insert(rows: Any) -> None:
    rows = iter(rows)
    while batch := list(islice(rows, _BATCH)):
        type(batch[0]).objects.bulk_create(batch)


def _make_user(number: int) -> User:
    name = f"player-{number:06}"
    return User(pk=number, username=name, name_key=name, password="!")


def _insert_matches(
    rng: random.Random, players: int, matches: int
) -> tuple[Counter[int], Counter[int], dict[int, Estimate]]:
    """Insert matches with their results, and return each player's points, streak and estimate."""
    tables = matches // 5
    _insert(_make_table(number, number > tables - _OPEN_TABLES) for number in range(1, tables + 1))
    points: Counter[int] = Counter()
    streaks: Counter[int] = Counter()
    estimates: dict[int, Estimate] = {}
    receipt = msgspec.to_builtins(RatingReceipt([ALL_TIME]))
    now = timezone.now()
    for start in range(0, matches, _BATCH):
        rows: defaultdict[type, list[Model]] = defaultdict(list)
        for number in range(start, min(matches, start + _BATCH)):
            at = now - timedelta(days=365) * (1 - number / matches)
            stake = rng.choice([10, 10, 10, 50, 100, rng.randrange(1, 100)])
            match = Match(pk=uuid.uuid4(), table_id=number // 5 + 1, game="gomoku", stake=stake)
            match.record, match.sealed, match.started_at, match.ended_at = {}, False, at, at
            match.receipt = receipt
            rows[Match].append(match)
            pair = rng.sample(range(2, players + 1), 2)
            if number % max(1, matches // _BUSIEST_MATCHES) == 0:
                pair[rng.randrange(2)] = 1
            rows[Victory].append(
                Victory(match=match.pk, winner_id=pair[0], loser_id=pair[1], at=at)
            )
            before = [estimates.get(user, Estimate()) for user in pair]
            estimates.update(zip(pair, rate_match(before, (1, -1), in_teams=False), strict=True))
            for seat, (user, score) in enumerate(zip(pair, (1, -1), strict=True)):
                points[user] += score * stake
                streaks[user] = streaks[user] + 1 if score > 0 else 0
                result = Result(match=match, seat=seat, user_id=user, score=score, game="gomoku")
                result.set_rating(before[seat], estimates[user])
                rows[Result].append(result)
                paid = {"amount": score * stake, "reason": "match", "cause": f"{number}:{seat}"}
                rows[LedgerEntry].append(LedgerEntry(user_id=user, match=match.pk, **paid))
        for batch in rows.values():
            _insert(batch)
    return points, streaks, estimates


def _make_table(number: int, is_open: bool) -> Table:
    phase, code = ("waiting" if is_open else "closed"), f"{number % 10**6:06}"
    row = Table(pk=number, code=code, creator_id=1, game="gomoku", public=True, phase=phase)
    row.terms, row.seq, row.seats = {}, 1, _SEATS
    return row


def _insert_leaderboards(points: Counter[int], estimates: dict[int, Estimate]) -> None:
    """Insert the leaderboards. Everyone is on this week's too, which is the worst case."""
    store_skills("gomoku", estimates)
    wins = Counter(Victory.objects.values_list("winner", flat=True))
    played = {user: estimate.matches for user, estimate in estimates.items()}
    won = {user: points[user] for user in estimates}
    ratings = {user: estimate.rating for user, estimate in estimates.items()}
    boards = {
        Leaderboard("points", ALL_GAMES, ALL_TIME).key: won,
        Leaderboard("points", "gomoku", ALL_TIME).key: won,
        Leaderboard("rating", "gomoku", ALL_TIME).key: ratings,
        Leaderboard("rating", "gomoku", get_week_period(site_date())).key: ratings,
    }
    for board, values in boards.items():
        _insert(
            Standing(board=board, user_id=user, value=value, matches=played[user], wins=wins[user])
            for user, value in values.items()
        )
        tallies = Counter(values.values()).items()
        _insert(Tally(board=board, value=value, players=count) for value, count in tallies)
