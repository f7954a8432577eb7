"""Read who is whose friend, and whom a user has played with."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from accounts import sql
from accounts.models import User
from accounts.moderation.blocking import get_blocked_ids
from accounts.names import make_name_key
from friends.models import Friendship
from game.models import Result
from game.rules import GAMES

Relation: TypeAlias = Literal["friend", "incoming", "outgoing", "none"]

RECENT_MATCHES = 30
MAX_SUGGESTIONS = 8
MAX_FOUND = 20

_IS_PENDING = Q(accepted_at=None)
_SELECT_FRIEND_IDS = (
    "SELECT friend_id FROM friends_friendship WHERE user_id = %s AND accepted_at IS NOT NULL"
)


@dataclass(frozen=True, slots=True)
class HeadToHead:
    """In how many matches of one game a user scored more than another, less, and the same."""

    game: str
    won: int
    lost: int
    level: int

    @property
    def title(self) -> str:
        return GAMES[self.game].title


def get_friends(user: User) -> QuerySet[User]:
    return _get_users(user.friendships.exclude(_IS_PENDING).values("friend"))


def get_friend_ids(user_id: int) -> list[int]:
    """Return the ids of a user's friends, banned or not. Plain SQL, as presence asks so often."""
    return sql.fetch_column(_SELECT_FRIEND_IDS, user_id)


def get_incoming(user: User) -> QuerySet[User]:
    """Return those who have asked to be the user's friend, and whom the user has not blocked."""
    asking = _get_users(user.friend_of.filter(_IS_PENDING).values("user"))
    return asking.exclude(pk__in=get_blocked_ids(user.pk))


def get_outgoing(user: User) -> QuerySet[User]:
    return _get_users(user.friendships.filter(_IS_PENDING).values("friend"))


def get_relations(user: User) -> dict[int, Relation]:
    """Return how the user stands with others, by their ids. Strangers are left out."""
    groups: dict[Relation, QuerySet[User]] = {
        "friend": get_friends(user),
        "incoming": get_incoming(user),
        "outgoing": get_outgoing(user),
    }
    return {pk: name for name, users in groups.items() for pk in users.values_list("pk", flat=True)}


def has_friends() -> Exists:
    """Return the condition, for a query on users, that one has a friend."""
    return Exists(Friendship.objects.filter(~_IS_PENDING, user=OuterRef("pk")))


def get_recent_opponents(user: User) -> list[User]:
    """Return the people of the user's last matches who are not their friends, latest first."""
    matches = list(user.results.order_by("-pk").values_list("match", flat=True)[:RECENT_MATCHES])
    results = Result.objects.filter(match__in=matches, user__is_active=True, user__owner=None)
    results = results.exclude(user__in=[user.pk, *get_blocked_ids(user.pk)])
    results = results.exclude(user__in=get_friends(user)).select_related("user").order_by("-pk")
    return list(dict.fromkeys(row.user for row in results if row.user))[:MAX_SUGGESTIONS]


def search_players(user: User, text: str) -> list[User]:
    """Return those whose names contain the text: recent opponents first, then the exact name."""
    key = make_name_key(text)
    others = User.objects.filter(is_active=True).exclude(pk=user.pk)
    found = [
        *(opponent for opponent in get_recent_opponents(user) if key in opponent.name_key),
        *others.filter(name_key=key),
        *others.filter(name_key__contains=key).order_by("name_key")[:MAX_FOUND],
    ]
    return list(dict.fromkeys(found))[:MAX_FOUND]


def get_head_to_head(user: User, other: User) -> list[HeadToHead]:
    """Return the user's record against the other in each game, the most played first."""
    theirs = F("match__results__score")
    shared = user.results.filter(voided=False, match__results__user=other)
    rows = shared.values("game").annotate(
        matches=Count("pk"),
        won=Count("pk", filter=Q(score__gt=theirs)),
        lost=Count("pk", filter=Q(score__lt=theirs)),
    )
    return [
        HeadToHead(game, won, lost, matches - won - lost)
        for game, matches, won, lost in rows.order_by("-matches", "game").values_list(
            "game", "matches", "won", "lost"
        )
        if game in GAMES
    ]


def _get_users(ids: QuerySet[Friendship, Any]) -> QuerySet[User]:
    return User.objects.filter(pk__in=ids, is_active=True).order_by("name_key")
