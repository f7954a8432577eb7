"""Runs a tournament on a real server, through the public routes alone."""

from tests.support.services import wait_until


class TournamentClient:
    """A new tournament that `players` guests have entered. Requests go to `server`."""

    def __init__(self, server, players, **body):
        self.server = server
        self.organiser, *self.guests = (server.create_guest() for _ in range(players + 1))
        status, created = server.request("/api/tournaments", body, self.organiser.headers)
        assert status == 201, created
        self.code = created["code"]
        for guest in self.guests:
            assert self.call(guest, "/players", {})[0] == 200

    def call(self, user, path="", body=None, method=None):
        return self.server.request(
            f"/api/tournaments/{self.code}{path}", body, user.headers, method
        )

    def read(self):
        status, state = self.call(self.organiser)
        assert status == 200, state
        return state

    def start_round(self, number):
        return self.call(self.organiser, "/rounds", {"round": number})

    def join(self, table):
        """Connect a table's people, and return their sockets in order of seat."""
        guests = {guest.name: guest for guest in self.guests}
        return [guests[name].join(table["code"], self.server) for name in table["players"] if name]

    def wait_for_phase(self, phase):
        return wait_until(lambda: (state := self.read())["phase"] == phase and state)
