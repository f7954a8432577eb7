"""A mock of the OAuth APIs of QQ, WeChat, Weibo and GitHub, written from their documentation."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import requests

APP = {"client_id": "101", "secret": "app-secret"}
CODE, TOKEN = "the-code", "the-token"
HTML, TEXT, JSON = "text/html", "text/plain", "application/json"


def as_json(**fields):
    return json.dumps(fields, ensure_ascii=False)


def as_jsonp(**fields):
    return f"callback( {as_json(**fields)} );\n"


class MockProviderServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.uid, self.nickname, self.email = "4711", "茶客小王", None
        self.redirect_uri = None
        self.overrides = {}
        """Maps a route's ending to the (status, content type, text) to send. None sends nothing."""

    def routes(self):
        """Return each route's required parameters, and its reply's content type and text."""
        uid, name = self.uid, self.nickname
        grant = {"grant_type": "authorization_code", "code": CODE}
        client = {"client_id": APP["client_id"], "client_secret": APP["secret"]}
        exchange = {**grant, **client, "redirect_uri": self.redirect_uri}
        bearer = {"access_token": TOKEN}
        return {
            "GET graph.qq.com/oauth2.0/token": (
                exchange,
                HTML,
                f"access_token={TOKEN}&expires_in=7776000&refresh_token=again",
            ),
            "GET graph.qq.com/oauth2.0/me": (bearer, HTML, as_jsonp(client_id="101", openid=uid)),
            "GET graph.qq.com/user/get_user_info": (
                {**bearer, "oauth_consumer_key": "101", "openid": uid},
                HTML,
                as_json(ret=0, msg="", nickname=name, gender="男"),
            ),
            "GET api.weixin.qq.com/sns/oauth2/access_token": (
                {**grant, "appid": "101", "secret": APP["secret"]},
                TEXT,
                as_json(**bearer, expires_in=7200, openid=uid),
            ),
            "GET api.weixin.qq.com/sns/userinfo": (
                {**bearer, "openid": uid},
                TEXT,
                as_json(openid=uid, nickname=name),
            ),
            "POST api.weibo.com/oauth2/access_token": (exchange, TEXT, as_json(**bearer, uid=uid)),
            "GET api.weibo.com/2/users/show.json": (
                {**bearer, "uid": uid},
                JSON,
                as_json(idstr=uid, screen_name=name),
            ),
            "POST github.com/login/oauth/access_token": (
                exchange,
                "application/x-www-form-urlencoded",
                urlencode(bearer),
            ),
            "GET api.github.com/user": (
                {"authorization": f"token {TOKEN}"},
                JSON,
                as_json(id=int(uid), login=name, email=self.email),
            ),
        }

    def approve(self, url):
        """Return the URL to which the provider redirects a user who authorises the login."""
        query = dict(parse_qsl(urlsplit(url).query))
        assert (query.get("client_id") or query["appid"], query["response_type"]) == ("101", "code")
        self.redirect_uri = query["redirect_uri"]
        return f"{self.redirect_uri}?{urlencode({'code': CODE, 'state': query['state']})}"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        if url.path == "/authorize":
            return self.reply(302, HTML, "", Location=self.server.approve(self.path))
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        given = dict(parse_qsl(url.query or body), authorization=self.headers["Authorization"])
        route = f"{self.command} {url.path[1:]}"
        required, *reply = self.server.routes()[route]
        for ending, override in self.server.overrides.items():
            if route.endswith(ending):
                return override and self.reply(*override)
        return self.reply(200 if required.items() <= given.items() else 400, *reply)

    do_POST = do_GET

    def reply(self, status, content_type, text, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": content_type, **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextmanager
def mock_providers(settings, monkeypatch):
    """Configure all four providers, and send every request for them to the mock."""
    settings.SOCIALACCOUNT_PROVIDERS = {
        name: {"APP": APP} for name in ("qq", "weixin", "weibo", "github")
    }
    request = requests.Session.request
    with MockProviderServer() as server:

        def request_from_mock(session, method, url, **options):
            session.trust_env = False
            return request(session, method, re.sub(r"^\w+:/", server.url, url), **options)

        monkeypatch.setattr(requests.Session, "request", request_from_mock)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()
