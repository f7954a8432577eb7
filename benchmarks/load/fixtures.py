"""Stores users and tables in the database of a server under test. Run these in its shell.

Through the API, thousands of them would take minutes. A user's token is their name.
"""

from collections.abc import Iterable

from django.db import transaction
from django.utils import timezone

from accounts.authentication import hash_token
from accounts.models import Balance, Token, User
from friends.models import Friendship
from game import services
from game.rules import GAMES
from game.schemas import TableRequest, build_terms

FIRST_CODE = 100_000
TURN_SECONDS = 3600
"""Clocks run, but must outlast the wait while thousands of other tables are set up."""
_TABLES_PER_TRANSACTION = 250


def create_tables(game: str, first: int, count: int, rated: bool) -> None:
    """Open empty tables, and create their players: members if `rated`, or else guests."""
    terms = build_terms(TableRequest(game, turn_seconds=TURN_SECONDS))
    seats = GAMES[game].seats(terms.options)
    for start in range(first, first + count, _TABLES_PER_TRANSACTION):
        numbers = range(start, min(start + _TABLES_PER_TRANSACTION, first + count))
        names = (f"player-{number}-{seat}" for number in numbers for seat in range(seats))
        users, changes = _create_users(names, is_guest=not rated), services.TableChanges()
        for number, creator in zip(numbers, users[::seats], strict=True):
            changes.open(creator, terms, code=str(FIRST_CODE + number))
        changes.save()


def create_watchers(first: int, count: int) -> None:
    _create_users((f"watcher-{number}" for number in range(first, first + count)), is_guest=True)


def create_people(count: int, circle: int, friends: int) -> None:
    """Create members who have as friends their nearest neighbours in a circle."""
    users = _create_users((f"person-{number}" for number in range(count)), is_guest=False)
    steps, now = [*range(-friends // 2, 0), *range(1, friends // 2 + 1)], timezone.now()
    for first in range(0, count, circle):
        Friendship.objects.bulk_create(
            Friendship(user=user, friend=users[first + (place + step) % circle], accepted_at=now)
            for place, user in enumerate(users[first : first + circle])
            for step in steps
        )


@transaction.atomic
def _create_users(names: Iterable[str], is_guest: bool) -> list[User]:
    rows = (User(username=name, name_key=name, is_guest=is_guest) for name in names)
    users = User.objects.bulk_create(rows)
    Balance.objects.bulk_create(Balance(user=user, points=0) for user in users)
    Token.objects.bulk_create(Token(digest=hash_token(user.username), user=user) for user in users)
    return users
