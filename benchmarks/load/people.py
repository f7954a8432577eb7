"""Stores people who have friends, in the database of a server under test. Run it in its shell."""

from django.db import transaction
from django.utils import timezone

from accounts.authentication import hash_token
from accounts.models import Token, User
from friends.models import Friendship


@transaction.atomic
def create_people(count: int, circle: int, friends: int) -> None:
    """Each has as friends their nearest neighbours in a circle. Their tokens are their names."""
    names = [f"person-{number}" for number in range(count)]
    users = User.objects.bulk_create(User(username=name, name_key=name) for name in names)
    Token.objects.bulk_create(Token(digest=hash_token(each.username), user=each) for each in users)
    steps, now = [*range(-friends // 2, 0), *range(1, friends // 2 + 1)], timezone.now()
    for number, user in enumerate(users):
        first = number - number % circle
        ids = (users[first + (number + step) % circle].pk for step in steps)
        rows = (Friendship(user_id=user.pk, friend_id=pk, accepted_at=now) for pk in ids)
        Friendship.objects.bulk_create(rows)
