"""Drive a tournament's table, in memory or in the database."""

import json
from functools import partial

from game import services
from game.schemas import TableRequest, build_tournament_terms
from game.selectors import build_identity
from game.storage import event_store
from game.tables import events, seating, series
from game.tables.reducer import replay_events
from game.tables.state import ConnectionInfo, Identity
from tests.support.stored_table import StoredTableDriver
from tests.support.table_driver import TableDriver

_OPEN_ROUND = """
import json
from django.test import Client
from accounts.models import User
from game.schemas import TableRequest, build_tournament_terms
from game.services import TableChanges
seatings, request, event = json.loads(%r)
terms = build_tournament_terms(TableRequest(**request), **event)
changes, logins = TableChanges(), {}
for names in seatings:
    users = [name and User.objects.create_user(name) for name in names]
    changes.open_reserved(terms, users, "the round" if terms.is_duplicate else None)
    for user in filter(None, users):
        (client := Client()).force_login(user)
        logins[user.username] = client.cookies["sessionid"].value
print(json.dumps([[table.code for table in changes.save()], logins]))
"""
_RELEASE = """
from game.models import Table
from game.services import release_records
release_records(list(Table.objects.values_list("pk", flat=True)))
"""
# Any page can stand in for the event's, as `game` only links to it.
_EVENT = {"title": "New Year Cup", "url": "/deals/", "round": 2}


def make_terms(game="doudizhu", matches=1, duplicate=False, **request):
    request = TableRequest(game, **request)
    return build_tournament_terms(request, **_EVENT, matches=matches, duplicate=duplicate)


class SeriesDriver(TableDriver):
    """`players` are users' numbers in order of seat, with None for a computer."""

    def __init__(self, players, secret="first", members=False, **terms):
        super().__init__()
        self.log = [events.LoggedEvent(1, 0, events.Opened(make_terms(**terms), None, secret))]
        self.table = replay_events(self.log)
        identities = [user and Identity(user, f"p{user}", "fox", members) for user in players]
        self.apply(partial(series.seat_players, players=identities))


class StoredSeriesDriver(StoredTableDriver):
    """Takes over a stored table. Its users connect, but do not get ready."""

    def __init__(self, row, users=()):
        self.row, self.log = row, event_store.read_events(row.pk)
        self.table, self.now = event_store.load_table(row.pk), self.log[-1].at
        for user in users:
            identity = build_identity(user)
            connection = ConnectionInfo(self.connection(user.pk), identity, "worker", False)
            self.apply(partial(seating.connect, connection=connection))

    def play_deal(self):
        """Get every user ready, and play one match."""
        for player in self.table.seats:
            self.send(player.user, "ready")
        self.id = self.table.match.id
        self.play_to_end()


def open_round(seatings, secret=None, organiser_id=None, **terms):
    changes, terms = services.TableChanges(), make_terms(**terms)
    for players in seatings:
        changes.open_reserved(terms, players, secret, organiser_id)
    return changes.save()


def open_round_on(server, seatings, matches=1, duplicate=False, **request):
    """Open tables for new members with these names. Return the codes, and each one's session."""
    event = _EVENT | {"matches": matches, "duplicate": duplicate}
    arguments = json.dumps([seatings, request, event])
    return json.loads(server.shell(_OPEN_ROUND % arguments))


def release_round_on(server):
    server.shell(_RELEASE)
