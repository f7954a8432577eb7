"""A player who uses only the public protocol."""

import json
import time
from dataclasses import dataclass

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from game.rules.doudizhu.moves import Cards
from game.rules.doudizhu.plays import generate_plays
from game.rules.doudizhu.ranks import get_ranks, pick_cards

RECEIVE_TIMEOUT = 30


@dataclass
class ApiClient:
    server: object
    token: str
    name: str

    @property
    def headers(self):
        return {"Authorization": f"Bearer {self.token}"}

    def get(self, path):
        status, answer = self.server.request(path, headers=self.headers)
        assert status == 200, answer
        return answer

    def open_table(self, **terms):
        body = {"game": "doudizhu", **terms}
        status, answer = self.server.request("/api/tables", body, self.headers)
        assert status == 201, answer
        return answer["code"]

    def connect(self, code, server=None):
        return SocketClient(server or self.server, f"/ws/tables/{code}", self.headers)

    def join(self, code, server=None):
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
            assert frame["version"] >= (self.state or frame)["version"]
            self.state = frame
        return frame

    def wait_for_frame(self, kind):
        give_up_at = time.monotonic() + RECEIVE_TIMEOUT
        while (frame := self.receive(give_up_at - time.monotonic()))["type"] != kind:
            assert frame["type"] != "error", frame
        return frame

    def wait_for_state(self, condition):
        while not condition(self.state):
            self.wait_for_frame("state")
        return self.state

    def send_expecting_error(self, kind, **fields):
        self.send(kind, **fields)
        return self.wait_for_frame("error")["error"]

    def wait_for_disconnect(self):
        """Return the error that ends the connection, and the close code after it."""
        error = self.wait_for_frame("error")
        return error["error"], self.wait_for_close()

    def wait_for_close(self):
        try:
            while True:
                self.receive()
        except ConnectionClosed as closed:
            return closed.rcvd.code

    def wait_until_idle(self):
        """Return once the server has dealt with all that was sent."""
        self.send("ping")
        return self.wait_for_frame("pong")

    @property
    def match(self):
        return self.state["match"]

    def move(self, move):
        self.send("move", match=self.match["id"], ply=self.match["ply"], move=move)


def choose_random_move(view, random):
    options = list(view["calls"])
    if view["can_play"]:
        lead = Cards(tuple(view["lead"]["cards"])).as_play() if view["lead"] else None
        found = generate_plays(get_ranks(view["hand"]), lead)
        options += [" ".join(pick_cards(view["hand"], play.ranks)) for play in found]
    return random.choice(options)


def start_match(sockets, nonce=""):
    earlier = sockets[0].match and sockets[0].match["id"]
    for socket in sockets:
        socket.send("ready", ready=True, nonce=nonce)
    for socket in sockets:
        socket.wait_for_state(lambda state: state["match"] and state["match"]["id"] != earlier)


def play_match(sockets, choose, plies=1000):
    """Play on with one socket a seat, in order of seat, and return the last match shown."""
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
    guests = [server.create_guest() for _ in range(3)]
    code = guests[0].open_table(**terms)
    return code, guests, [guest.join(code) for guest in guests]


_MAKE = """
import json, secrets
from accounts.bots.services import create_bot, create_token
from accounts.models import User
def new_bot():
    owner = User.objects.create_user(f"owner {secrets.token_urlsafe(6)}")
    bot = create_bot(owner, f"bot {secrets.token_urlsafe(6)}")
    return create_token(bot, "test"), bot.username
print(json.dumps([new_bot() for _ in range(%d)]))
"""


def create_bot_clients(server, count):
    """Each has an owner of its own."""
    return [ApiClient(server, *made) for made in json.loads(server.shell(_MAKE % count))]
