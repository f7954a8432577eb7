"""A user who touches only pages, the API and sockets, and so can use any release."""

import random

import requests

from tests.support.client import ApiClient, choose_random_move

PASSWORD = "jasmine-at-nine"


class SiteUser(ApiClient):
    """A user with a token, a login cookie, or both."""

    def __init__(self, server, name, token=None, cookie=None):
        super().__init__(server, token, name)
        self.browser = requests.Session()
        self.browser.trust_env = False
        if cookie:
            self.browser.cookies.set("sessionid", cookie, domain="127.0.0.1")

    @property
    def cookie(self):
        return self.browser.cookies.get("sessionid")

    @property
    def headers(self):
        if self.token:
            return super().headers
        return {"Cookie": f"sessionid={self.cookie}", "Origin": self.server.url}

    def page(self, path):
        page = self.browser.get(self.server.url + path)
        assert page.status_code == 200, (path, page.status_code)
        return page

    def submit(self, path, files=None, **form):
        self.page("/accounts/login/")
        form["csrfmiddlewaretoken"] = self.browser.cookies["csrftoken"]
        response = self.browser.post(self.server.url + path, form, files=files)
        assert response.status_code == 200, (path, response.status_code)
        assert '<ul class="errorlist' not in response.text, response.text
        return response

    def post(self, path, **body):
        status, response = self.server.request(path, body, self.headers)
        assert status < 300, response


def play_for_users(sockets, plies=1000):
    """Play the users' moves, given {seat: socket}, and return the match. Computers play theirs."""
    first, rng = next(iter(sockets.values())), random.Random(0)
    for _ in range(plies):
        match = first.wait_for_state(lambda state: state["match"]["turn"] in (None, *sockets))[
            "match"
        ]
        if match["scores"] is not None:
            break
        mover = sockets[match["turn"]]
        for socket in sockets.values():
            socket.wait_for_state(lambda state, ply=match["ply"]: state["match"]["ply"] == ply)
        mover.move(_choose_move(mover, rng))
        first.wait_for_state(lambda state, ply=match["ply"]: state["match"]["ply"] > ply)
    return first.match


def _choose_move(socket, rng):
    view = socket.match["view"]
    if "bid 3" in view.get("calls", ()):
        return "bid 3"
    if "landlord" in view:
        return choose_random_move(view, rng)
    if "hand" in view:
        socket.send("hint")
        return socket.wait_for_frame("hint")["moves"][0]
    if "moves" in view:
        return rng.choice(view["moves"])
    colour = view["colour"]
    return f"{'a' if colour == 'black' else 'c'}{len(view[colour]) + 1}"
