import pytest
from django.test import Client

from accounts.models import User


class Caller(Client):
    """A logged-in user, who sends JSON."""

    def __init__(self, name, **fields):
        super().__init__()
        self.user, self.name = User.objects.create_user(name, **fields), name
        self.force_login(self.user)

    def send(self, path, **body):
        return self.post(path, body, "application/json")

    def ask(self, other):
        return self.send("/api/me/friends", name=other.name)

    def befriend(self, other):
        self.ask(other)
        other.ask(self)

    def block(self, other, blocked=True):
        self.send("/api/me/blocks", name=other.name, blocked=blocked)

    @property
    def lists(self):
        """The names of friends, incoming requests and outgoing ones."""
        answer = self.get("/api/me/friends").json()
        return [row["name"] for row in answer["friends"]], answer["incoming"], answer["outgoing"]

    @property
    def kinds(self):
        return [row["kind"] for row in self.get("/api/me/notifications").json()["notifications"]]


@pytest.fixture
def make_caller(db):
    return Caller


@pytest.fixture
def north(make_caller):
    return make_caller("north")


@pytest.fixture
def south(make_caller):
    return make_caller("south")
