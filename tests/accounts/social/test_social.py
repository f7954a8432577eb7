import time

import pytest
from allauth.socialaccount.models import SocialAccount, SocialToken
from django.contrib.auth import get_user
from django.test import Client

from accounts.login.adapter import AccountAdapter
from accounts.models import User
from accounts.moderation.bans import set_banned
from config.ops.redaction import redact
from tests.accounts.login.test_login import PASSWORD, log_in, sign_up
from tests.support.login_providers import (
    APP,
    HTML,
    JSON,
    TEXT,
    TOKEN,
    as_json,
    as_jsonp,
    mock_providers,
)

pytestmark = pytest.mark.django_db
NAME_FORM, CONNECTIONS = "/accounts/signup/name/", "/accounts/connections/"


@pytest.fixture
def providers(settings, monkeypatch):
    with mock_providers(settings, monkeypatch) as server:
        yield server


def start_login(client, providers, provider="qq", **form):
    """Return the address that the provider sends the visitor back to."""
    return providers.approve(client.post(f"/accounts/{provider}/login/", form).context["url"])


def log_in_with_provider(client, providers, provider="qq", **form):
    return client.get(start_login(client, providers, provider, **form))


def become_guest(client):
    client.post("/play", {"game": "doudizhu", "name": "north"})
    return get_user(client)


@pytest.mark.parametrize("provider", ["qq", "weixin", "weibo", "github"])
def test_the_first_login_makes_a_member_and_the_next_finds_them(client, providers, provider):
    assert f"/accounts/{provider}/login/" in client.get("/accounts/login/").text
    assert (
        log_in_with_provider(client, providers, provider, next="/leaderboard/").url
        == "/leaderboard/"
    )
    assert client.get("/api/me").json().items() >= {
        ("name", "茶客小王"), ("points", 1000), ("guest", False)
    }  # fmt: skip
    client.logout()
    providers.nickname = "renamed"
    log_in_with_provider(client, providers, provider)
    assert (get_user(client).username, User.objects.count()) == ("茶客小王", 1)
    assert SocialAccount.objects.get().extra_data == {"nickname": "renamed"}
    assert not SocialToken.objects.exists()


def test_a_provider_that_is_not_configured_has_no_button_and_no_route(client, settings):
    settings.SOCIALACCOUNT_PROVIDERS = {"github": {"APP": APP}}
    page = client.get("/accounts/signup/").text
    assert ("GitHub" in page, "QQ" in page) == (True, False)
    assert client.post("/accounts/qq/login/").status_code == 404
    assert client.get("/accounts/qq/login/callback/").status_code == 404


def test_a_wechat_nickname_survives_a_reply_marked_as_json(client, providers):
    providers.overrides["userinfo"] = 200, JSON, as_json(openid="4711", nickname="Zoë 王")
    log_in_with_provider(client, providers, "weixin")
    assert get_user(client).username == "Zoë 王"


@pytest.mark.parametrize(
    ("provider", "route", "reply", "logged"),
    [
        ("qq", "token", (200, HTML, as_jsonp(error=100020, error_description="reused")), "100020"),
        ("qq", "token", (200, HTML, "code=100009&msg=bad+secret"), "100009: bad secret"),
        ("qq", "token", (200, HTML, "<html>busy</html>"), "cannot be read"),
        ("qq", "token", (200, HTML, ""), "no access_token"),
        ("qq", "token", (502, HTML, ""), "status 502"),
        ("qq", "token", None, "ConnectionError"),
        ("qq", "me", (200, HTML, as_jsonp(error=100016, error_description="bad")), "100016"),
        ("qq", "me", (200, HTML, "callback( {oops} );"), "cannot be read"),
        ("qq", "me", (200, HTML, as_jsonp(client_id="101", openid="")), "no openid"),
        ("qq", "me", (200, HTML, as_jsonp(client_id="9", openid="4711")), "another application"),
        ("qq", "user_info", (200, HTML, as_json(ret=100030, msg="未授权")), "100030: 未授权"),
        ("qq", "user_info", (200, HTML, as_json(ret=-1, msg="bad")), "-1"),
        ("weixin", "token", (200, TEXT, as_json(errcode=40029, errmsg="bad code")), "40029"),
        ("weixin", "userinfo", (200, TEXT, as_json(errcode=40003, errmsg="bad")), "40003"),
        ("weibo", "token", (400, JSON, as_json(error="invalid_grant")), "invalid_grant"),
        ("weibo", "show.json", (403, JSON, as_json(error_code=10023)), "10023"),
        ("github", "token", (200, TEXT, "error=bad_verification_code"), "bad_verification"),
        ("github", "user", (401, JSON, as_json(message="Bad credentials")), "Bad credentials"),
        ("weibo", "show.json", (403, JSON, as_json(error=f"expired:{TOKEN}")), "expired"),
        ("weibo", "token", (400, JSON, as_json(error=f"unknown {APP['secret']}")), "unknown"),
        ("github", "user", (401, JSON, as_json(message=f"Bad {TOKEN}")), "Bad"),
    ],
)
def test_a_failure_gets_a_page_and_a_line_in_the_log(
    client, providers, caplog, provider, route, reply, logged
):
    providers.overrides[route] = reply
    assert "did not go through" in log_in_with_provider(client, providers, provider).text
    assert not User.objects.exists()
    assert logged in redact(caplog.text)
    assert not any(secret in caplog.text for secret in (APP["secret"], TOKEN))


@pytest.mark.parametrize(
    ("query", "logged"),
    [
        ("error=redirect_uri_mismatch&error_description=Not+the+one&x=", "Not the one"),
        ("error=access_denied&error_code=21330&x=", "21330"),
        ("x=", "no code and no reason"),
    ],
)
def test_a_refusal_sent_through_the_browser_is_logged(client, providers, caplog, query, logged):
    client.get(start_login(client, providers, "weibo").replace("code=", query))
    assert logged in redact(caplog.text)


@pytest.mark.parametrize(
    ("browser", "is_offered"),
    [
        ("Mozilla/5.0 (Windows NT 10.0; Win64; x64) Chrome/120.0 Safari/537.36", True),
        ("Mozilla/5.0 (Linux; Android 13) Chrome/120.0 Mobile Safari/537.36", False),
        ("Mozilla/5.0 (iPhone; CPU iPhone OS 17_0) Mobile/15E148 MicroMessenger/8.0.42", False),
    ],
)
def test_wechat_is_offered_only_where_its_code_can_be_scanned(providers, browser, is_offered):
    client = Client(headers={"User-Agent": browser})
    sign_up(client, "north")
    for path in ("/accounts/login/", "/accounts/signup/", CONNECTIONS):
        page = client.get(path).text
        assert ("/weixin/login/" in page, "on a computer" in page) == (is_offered, not is_offered)
        assert "/qq/login/" in page
    assert (client.post("/accounts/weixin/login/").status_code == 200) == is_offered


def test_a_callback_works_once_and_only_in_the_browser_that_started(client, providers):
    callback_url = start_login(client, providers)
    assert Client().get(callback_url).status_code == 401
    assert client.get(callback_url).status_code == 302
    assert client.get(callback_url).status_code == 401


def test_cancelling_leaves_a_guest_as_they_were(client, providers):
    guest = become_guest(client)
    callback_url = start_login(client, providers, "github").replace(
        "code=", "error=access_denied&x="
    )
    assert client.get(callback_url, follow=True).request["PATH_INFO"] == "/accounts/login/"
    assert (get_user(client), get_user(client).is_guest) == (guest, True)


def test_no_login_leads_on_to_another_site(client, providers):
    assert log_in_with_provider(client, providers, next="https://elsewhere.example/").url == "/"
    assert sign_up(client, "north", next="//elsewhere.example/").url == "/"


@pytest.mark.parametrize("by_form", [False, True])
def test_a_guest_stays_the_same_player(client, providers, by_form):
    guest = become_guest(client)
    providers.nickname = "🍵" if by_form else "北风"
    log_in_with_provider(client, providers)
    if by_form:
        client.post(NAME_FORM, {"username": "北风"})
    member = get_user(client)
    assert (member.pk, member.username, member.is_guest) == (guest.pk, "北风", False)
    assert (member.points, member.ledger.count(), member.seated_at.count()) == (1000, 1, 1)


@pytest.mark.parametrize(
    ("nickname", "reason"),
    [
        ("NORTH", "is taken"),
        ("nоrth", "mixes scripts"),
        ("王" * 31, "at most 30"),
        ("", "required"),
    ],
)
def test_an_unusable_nickname_leads_to_a_form(client, providers, nickname, reason):
    User.objects.create_user("north")
    providers.nickname = nickname
    assert log_in_with_provider(client, providers, next="/leaderboard/").url == NAME_FORM
    assert reason in client.get(NAME_FORM).text
    assert "is taken" in client.post(NAME_FORM, {"username": "North"}).text
    assert client.post(NAME_FORM, {"username": "南风"}).url == "/leaderboard/"
    assert SocialAccount.objects.get().user == get_user(client) == User.objects.named("南风").get()
    assert client.get(NAME_FORM).url == "/accounts/login/"


def test_a_form_left_open_expires(client, providers, monkeypatch):
    providers.nickname = ""
    log_in_with_provider(client, providers)
    later = time.time() + 1000
    monkeypatch.setattr(time, "time", lambda: later)
    assert client.post(NAME_FORM, {"username": "north"}).url == "/accounts/login/"


def test_an_equal_email_links_nothing(client, providers):
    north = User.objects.create_user("north", "north@example.com")
    providers.email = north.email
    log_in_with_provider(client, providers, "github")
    assert (get_user(client).username, get_user(client).email) == ("茶客小王", "")


def test_new_members_count_against_their_address(client, providers, settings):
    settings.TEAHOUSE_ACCOUNTS_PER_HOUR = 1
    log_in_with_provider(client, providers)
    client.logout()
    providers.nickname = "south"
    assert log_in_with_provider(client, providers, "weibo").status_code == 429
    assert log_in_with_provider(client, providers).url == "/"


def test_closed_registration_stops_every_new_member_and_no_old_one(client, providers, monkeypatch):
    log_in_with_provider(Client(), providers)
    guest = become_guest(client)
    assert log_in_with_provider(client, providers, "weibo").url == NAME_FORM
    monkeypatch.setattr(AccountAdapter, "is_open_for_signup", lambda *_: False)
    providers.nickname = "south"
    for page in (
        client.post(NAME_FORM, {"username": "south"}),
        log_in_with_provider(client, providers, "github"),
        sign_up(client, "south"),
    ):
        assert "Registration is closed" in page.text
    assert (get_user(client), User.objects.filter(is_guest=False).count()) == (guest, 1)
    log_in_with_provider(client, providers)
    assert get_user(client).username == "茶客小王"


def test_a_banned_member_stays_out(client, providers):
    log_in_with_provider(Client(), providers)
    set_banned(User.objects.all(), True, "spam")
    assert "Reason: spam" in log_in_with_provider(client, providers).text
    assert get_user(client).is_anonymous


def test_a_member_connects_and_disconnects(client, providers):
    sign_up(client, "north")
    assert log_in_with_provider(client, providers, process="connect").url == CONNECTIONS
    assert "茶客小王" in client.get(CONNECTIONS).text
    account = SocialAccount.objects.get(user__username="north")
    other = Client()
    sign_up(other, "south")
    assert "another player" in log_in_with_provider(other, providers, process="connect").text
    other.post(CONNECTIONS, {"account": account.pk})
    log_in_with_provider(other, providers)
    assert get_user(other).username == "north"
    client.post(CONNECTIONS, {"account": account.pk})
    assert not SocialAccount.objects.exists()


def test_a_guest_cannot_connect_without_becoming_a_member(client, providers):
    become_guest(client)
    assert log_in_with_provider(client, providers, process="connect").status_code == 403
    for page in (CONNECTIONS, "/accounts/password/set/"):
        assert client.get(page).url == "/accounts/signup/"


def test_the_last_provider_cannot_be_removed_without_a_password(client, providers, settings):
    log_in_with_provider(client, providers)
    log_in_with_provider(client, providers, "weibo", process="connect")
    del settings.SOCIALACCOUNT_PROVIDERS["weibo"]
    leave_qq = {"account": SocialAccount.objects.get(provider="qq").pk}
    assert "Set a password first" in client.post(CONNECTIONS, leave_qq).text
    form = client.get("/accounts/password/change/").url
    assert client.post(form, {"password1": PASSWORD, "password2": PASSWORD}).status_code == 302
    client.post(CONNECTIONS, leave_qq)
    assert SocialAccount.objects.get().provider == "weibo"
    client.logout()
    log_in(client, "茶客小王")
    assert get_user(client).username == "茶客小王"


def test_the_admin_has_no_page_of_secrets(client):
    client.force_login(User.objects.create_superuser("north"))
    assert "/admin/socialaccount/" not in client.get("/admin/").text
