"""Clients that use only the public API and socket protocol."""

import json
import time
from dataclasses import dataclass

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from game.rules.doudizhu.combinations import generate_plays
from game.rules.doudizhu.moves import Cards
from game.rules.doudizhu.ranks import get_ranks, pick_cards

RECEIVE_TIMEOUT = 30

_CREATE_BOTS = """
import json, secrets
from accounts.bots.services import create_bot, create_token
from accounts.models import User
def new_bot():
    owner = User.objects.create_user(f"owner {secrets.token_urlsafe(6)}")
    bot = create_bot(owner, f"bot {secrets.token_urlsafe(6)}")
    return create_token(bot, "test"), bot.username
print(json.dumps([new_bot() for _ in range(%d)]))
"""
_CREATE_MEMBERS = """
from accounts.authentication import issue_token
from accounts.models import User
for name in %r:
    print(issue_token(User.objects.create_user(name)))
"""


@dataclass
class ApiClient:
    """A user with a bearer token."""

    server: object
    token: str
    name: str

    @property
    def headers(self):
        return {"Authorization": f"Bearer {self.token}"}

    def get(self, path):
        status, content = self.server.request(path, headers=self.headers)
        assert status == 200, content
        return content

    def open_table(self, **terms):
        body = {"game": "doudizhu", **terms}
        status, content = self.server.request("/api/tables", body, self.headers)
        assert status == 201, content
        return content["code"]

    def connect(self, code, server=None):
        return SocketClient(server or self.server, f"/ws/tables/{code}", self.headers)

    def join(self, code, server=None):
        """Connect to a table, and wait for its first state."""
        socket = self.connect(code, server)
        socket.wait_for_frame("state")
        return socket

    def ledger(self):
        entries, path = [], "/api/me/ledger"
        while path:
            page = self.get(path)
            entries, path = entries + page["entries"], page["next"]
        return entries


class SocketClient:
    """A WebSocket connection. `state` is the last state frame that a method has read."""

    def __init__(self, server, path, headers=None):
        self.connection = connect(
            f"ws://127.0.0.1:{server.port}{path}",
            additional_headers=headers,
            proxy=None,
            max_queue=None,
            ping_interval=None,
            close_timeout=1,
        ).__enter__()
        self.raw_frames = []
        self.state = None
        server.sockets.append(self)

    def close(self):
        self.connection.close()

    def send(self, kind, **fields):
        self.connection.send(json.dumps({"type": kind, **fields}))

    def receive(self, seconds=RECEIVE_TIMEOUT):
        self.raw_frames.append(self.connection.recv(seconds))
        frame = json.loads(self.raw_frames[-1])
        if frame["type"] == "state":
            assert frame["version"] >= (self.state or frame)["version"], "a state went back"
            self.state = frame
        return frame

    def wait_for_frame(self, kind):
        """Return the next frame of this type. An unexpected error frame fails the test."""
        deadline = time.monotonic() + RECEIVE_TIMEOUT
        while (frame := self.receive(deadline - time.monotonic()))["type"] != kind:
            assert frame["type"] != "error", frame
        return frame

    def wait_for_state(self, condition):
        while not condition(self.state):
            self.wait_for_frame("state")
        return self.state

    def send_expecting_error(self, kind, **fields):
        """Send a command, and return the code of the error that answers it."""
        self.send(kind, **fields)
        return self.wait_for_frame("error")["error"]

    def wait_for_disconnect(self):
        """Return the error that ends the connection, and the close code after it."""
        error = self.wait_for_frame("error")
        return error["error"], self.wait_for_close()

    def wait_for_close(self):
        """Read until the server closes the connection, and return the close code."""
        try:
            while True:
                self.receive()
        except ConnectionClosed as closed:
            return closed.rcvd.code

    def wait_until_idle(self):
        """Wait until the server has handled every command sent so far."""
        self.send("ping")
        return self.wait_for_frame("pong")

    @property
    def match(self):
        return self.state["match"]

    def move(self, move):
        self.send("move", match=self.match["id"], ply=self.match["ply"], move=move)


def choose_random_move(view, rng):
    """Return a random legal move for a Dou Dizhu view."""
    options = list(view["calls"])
    if view["can_play"]:
        lead = Cards(tuple(view["lead"]["cards"])).as_play() if view["lead"] else None
        found = generate_plays(get_ranks(view["hand"]), lead)
        options += [" ".join(pick_cards(view["hand"], play.ranks)) for play in found]
    return rng.choice(options)


def start_match(sockets, nonce=""):
    previous_id = sockets[0].match and sockets[0].match["id"]
    for socket in sockets:
        socket.send("ready", ready=True, nonce=nonce)
    for socket in sockets:
        socket.wait_for_state(lambda state: state["match"] and state["match"]["id"] != previous_id)


def play_match(sockets, choose, plies=1000):
    """Play the moves that `choose(view)` gives, and return the match. `sockets` are by seat."""
    for _ in range(plies):
        match = sockets[0].match
        if match["scores"] is not None:
            break
        mover, before = sockets[match["turn"]], (match["id"], match["ply"])
        mover.move(choose(mover.match["view"]))
        for socket in sockets:
            socket.wait_for_state(
                lambda s, old=before: (s["match"]["id"], s["match"]["ply"]) != old
            )
    return sockets[0].match


def seat_three_guests(server, **terms):
    """Open a Dou Dizhu table and fill it. Return its code, the guests and their sockets."""
    guests = [server.create_guest() for _ in range(3)]
    code = guests[0].open_table(**terms)
    return code, guests, [guest.join(code) for guest in guests]


def create_bot_clients(server, count):
    """Create bot accounts, each with a different owner, and return their clients."""
    return [ApiClient(server, *bot) for bot in json.loads(server.shell(_CREATE_BOTS % count))]


def create_member_clients(server, names):
    """Register users, whose matches can be rated, and return their clients."""
    tokens = server.shell(_CREATE_MEMBERS % (names,)).split()
    return [ApiClient(server, token, name) for token, name in zip(tokens, names, strict=True)]
