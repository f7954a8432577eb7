"""Drive a table that is stored in the database, without a server."""

from functools import partial

from accounts.models import User
from accounts.ranking.tally import tally_matches
from game import models
from game.schemas import TableRequest
from game.selectors import build_identity
from game.services import open_table
from game.storage import event_store
from game.storage.limits import load_table_limits
from game.tables import events, seating
from game.tables.pending_change import PendingChange
from game.tables.state import ConnectionInfo
from tests.support.table_driver import TableDriver


def create_members(count, **fields):
    first = User.objects.count()
    return [User.objects.create_user(f"p{first + n}", **fields) for n in range(count)]


def get_ledger_entries(user, *reasons):
    rows = user.ledger.filter(reason__in=reasons).order_by("pk")
    return list(rows.values_list("reason", "amount"))


class StoredTableDriver(TableDriver):
    """Users take the seats in order, computers fill the rest, and a match starts."""

    tallies = True
    """Whether a finished match goes to the leaderboards at once, as a worker would soon see to."""

    def __init__(self, users, game="gomoku", row=None, **terms):
        self.row = row or open_table(users[0], TableRequest(game, **terms))
        self.log = event_store.read_events(self.row.pk)
        self.table, self.now = event_store.load_table(self.row.pk), self.log[0].at
        for user in users:
            identity = build_identity(user)
            connection = ConnectionInfo(self.connection(user.pk), identity, "worker", False)
            self.apply(partial(seating.connect, connection=connection))
        while None in self.table.seats:
            self.send(users[0].pk, "add_bot")
        for user in users:
            self.send(user.pk, "ready")
        self.id = self.table.match.id

    def connection(self, user):
        """Return the id of this user's connection."""
        return f"{self.row.pk}:{user}"

    def send(self, user, kind, **fields):
        return super().send(self.connection(user), kind, **fields)

    def change(self, action):
        """Return the change that `action` makes, without committing it."""
        pending = PendingChange(self.table, self.now, load_table_limits())
        action(pending)
        return event_store.TableChange(self.row.pk, self.table, pending)

    def apply(self, action):
        change = self.change(action)
        assert event_store.commit_changes([change]) == [True]
        self.table = change.pending.table
        self.log += change.pending.logged_events
        if self.tallies and change.before.running_match:
            tally_matches()

    def end(self, scores):
        """End the match with these scores, in order of seat, and close the table."""
        self.apply(lambda pending: pending.add(events.MatchEnded(tuple(scores), "next", None)))
        self.apply(seating.close_table)
        return self.match

    @property
    def limits(self):
        return load_table_limits()

    @property
    def match(self):
        return models.Match.objects.get(pk=self.id)


def record_win(winner, loser, game="gomoku", **terms):
    """Store a match that `loser` resigns, and return its row."""
    driver = StoredTableDriver([winner, loser], game, **terms)
    driver.send(loser.pk, "resign")
    driver.apply(seating.close_table)
    return driver.match
