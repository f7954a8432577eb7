"""A player who uses only the public protocol."""

import json
import time
from dataclasses import dataclass

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from game.rules.doudizhu.generation import plays
from game.rules.doudizhu.moves import Cards
from game.rules.doudizhu.ranks import pick, ranks_of

PATIENCE = 30


@dataclass
class Guest:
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

    def knock(self, code, server=None):
        return Socket(server or self.server, f"/ws/tables/{code}", self.headers)

    def join(self, code, server=None):
        socket = self.knock(code, server)
        socket.next("state")
        return socket

    def ledger(self):
        entries, path = [], "/api/me/ledger"
        while path:
            page = self.get(path)
            entries, path = entries + page["entries"], page["next"]
        return entries


class Socket:
    def __init__(self, server, path, headers=None):
        self.line = connect(
            f"ws://127.0.0.1:{server.port}{path}",
            additional_headers=headers,
            proxy=None,
            max_queue=None,
            ping_interval=None,
            close_timeout=1,
        ).__enter__()
        self.texts = []
        self.state = None
        server.sockets.append(self)

    def close(self):
        self.line.close()

    def send(self, kind, **fields):
        self.line.send(json.dumps({"type": kind, **fields}))

    def receive(self, seconds=PATIENCE):
        self.texts.append(self.line.recv(seconds))
        frame = json.loads(self.texts[-1])
        if frame["type"] == "state":
            assert frame["version"] >= (self.state or frame)["version"]
            self.state = frame
        return frame

    def next(self, kind):
        give_up_at = time.monotonic() + PATIENCE
        while (frame := self.receive(give_up_at - time.monotonic()))["type"] != kind:
            assert frame["type"] != "error", frame
        return frame

    def until(self, condition):
        while not condition(self.state):
            self.next("state")
        return self.state

    def refusal(self, kind, **fields):
        self.send(kind, **fields)
        return self.next("error")["error"]

    def farewell(self):
        """Return the error that ends the connection, and the close code after it."""
        error = self.next("error")
        return error["error"], self.close_code()

    def close_code(self):
        try:
            while True:
                self.receive()
        except ConnectionClosed as closed:
            return closed.rcvd.code

    def settle(self):
        """Return once the server has dealt with all that was sent."""
        self.send("ping")
        return self.next("pong")

    @property
    def match(self):
        return self.state["match"]

    def move(self, move):
        self.send("move", match=self.match["id"], ply=self.match["ply"], move=move)


def random_move(view, random):
    options = list(view["calls"])
    if view["can_play"]:
        lead = Cards(tuple(view["lead"]["cards"])).as_play() if view["lead"] else None
        found = plays(ranks_of(view["hand"]), lead)
        options += [" ".join(pick(view["hand"], play.ranks)) for play in found]
    return random.choice(options)


def start_match(sockets, nonce=""):
    earlier = sockets[0].match and sockets[0].match["id"]
    for socket in sockets:
        socket.send("ready", ready=True, nonce=nonce)
    for socket in sockets:
        socket.until(lambda state: state["match"] and state["match"]["id"] != earlier)


def play(sockets, choose, plies=1000):
    """Play on with one socket a seat, in order of seat, and return the last match shown."""
    for _ in range(plies):
        match = sockets[0].match
        if match["scores"] is not None:
            break
        mover, before = sockets[match["turn"]], (match["id"], match["ply"])
        mover.move(choose(mover.match["view"]))
        for socket in sockets:
            socket.until(lambda s, old=before: (s["match"]["id"], s["match"]["ply"]) != old)
    return sockets[0].match


def seat_three(server, **terms):
    guests = [server.guest() for _ in range(3)]
    code = guests[0].open_table(**terms)
    return code, guests, [guest.join(code) for guest in guests]
