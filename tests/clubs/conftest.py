from datetime import timedelta

import pytest
from django.db.models import F

from clubs.models import Club, Night
from game.models import IS_OPEN, Match, Table
from tests.friends.conftest import Caller
from tests.support.stored_table import StoredTableDriver


class ClubDriver:
    """A club that is run through the API. `host` is its organiser."""

    def __init__(self, *names):
        self.host = Caller("host")
        self.code = self.host.send("/api/clubs", name="Friday <b>cards").json()["code"]
        self.row, self.url = Club.objects.get(code=self.code), f"/clubs/{self.code}"
        self.members = [Caller(name) for name in names]
        for member in self.members:
            self.join(member)

    def join(self, caller):
        return caller.send(f"/api{self.url}/members")

    def read(self):
        return self.host.get(f"/api{self.url}").json()

    @property
    def tonight(self):
        return [(row["place"], row["name"], row["score"]) for row in self.read()["tonight"]]

    def open_table(self, caller=None, game="gomoku"):
        answer = (caller or self.host).send("/api/tables", game=game, club=self.code)
        assert answer.status_code == 201, answer.json()
        return Table.objects.get(IS_OPEN, code=answer.json()["code"])

    def start_match(self, *callers, game="gomoku"):
        users = [each.user for each in callers]
        return StoredTableDriver(users, row=self.open_table(callers[0], game))

    def set_role(self, caller, member, role):
        return caller.post(f"{self.url}/members/{member.user.pk}", {"role": role}, follow=True)

    def pass_time(self, **duration):
        ago = timedelta(**duration)
        times = "started_at", "ended_at"
        Match.objects.update(**{name: F(name) - ago for name in times})
        Night.objects.update(**{name: F(name) - ago for name in (*times, "last_match_at")})


@pytest.fixture
def club(db):
    return ClubDriver("north", "south", "east")


@pytest.fixture
def stranger(db):
    return Caller("stranger")


@pytest.fixture
def commit(django_capture_on_commit_callbacks):
    """Inside it, what waits for a commit is run."""
    return lambda: django_capture_on_commit_callbacks(execute=True)
