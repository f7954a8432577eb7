"""Runs a stored tournament without a server, by adding events to its tables."""

from game import services as game_services
from game.tables import events, gameplay, series
from tests.support.stored_table import create_members
from tournaments import selectors, services, sweeper
from tournaments.schemas import TournamentRequest

WIN, DRAW, LOSS = (1, -1), (0, 0), (-1, 1)


class TournamentDriver:
    def __init__(self, players=4, game="gomoku", format="swiss", **fields):  # noqa: A002
        self.organiser, *self.users = create_members(players + 1)
        request = TournamentRequest(game, format, **fields)
        self._row = services.create_tournament(self.organiser, request)
        for user in self.users:
            services.enter(self._row, user)

    @property
    def row(self):
        self._row.refresh_from_db()
        return self._row

    @property
    def overview(self):
        return selectors.load_overview(self.row)

    @property
    def points(self):
        """Each user's points."""
        users = {pk: each.user for pk, each in self.overview.participants.items()}
        return {users[each.card.player]: each.card.points for each in self.overview.standings}

    def manage(self, service, *arguments, **fields):
        return service(self.row, self.organiser, *arguments, **fields)

    def start_round(self):
        """Start the next round, and return its pairings that have a table."""
        self.manage(services.start_round, self.row.round + 1)
        return list(self.row.pairings.filter(done=False).order_by("number"))

    def get_users(self, pairing):
        return [pk and self.overview.participants[pk].user for pk in pairing.players]

    def play(self, pairing, *deals, absent=()):
        """Play a match for each of the scores, and sweep."""

        def action(change):
            if absent:
                change.add(events.MarkedAbsent(absent))
            if not deals:
                change.add(events.SeriesEnded())
            for scores in deals:
                gameplay.start_match(change)
                change.add(events.MatchEnded(tuple(scores), "next", None))
            if len(change.table.series.matches) == self._row.deals:
                change.add(events.SeriesEnded())

        game_services.change_table(pairing.table, action)
        sweeper.sweep()
        pairing.refresh_from_db()

    def start_match(self, pairing):
        game_services.change_table(pairing.table, gameplay.start_match)

    def time_out_start(self, pairing):
        game_services.change_table(pairing.table, series.start_without_waiting)
        sweeper.sweep()

    def play_round(self, *deals):
        pairings = self.start_round()
        for pairing in pairings:
            self.play(pairing, *deals)
        return pairings
