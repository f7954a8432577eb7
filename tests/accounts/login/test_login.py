import pytest
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore

from accounts.authentication import issue_token
from accounts.models import Token, User
from accounts.passwords.reset import create_reset_link
from tests.support.login_providers import APP

pytestmark = pytest.mark.django_db
PASSWORD = "jasmine-and-oolong"


def sign_up(client, name, **fields):
    form = {"username": name, "password1": PASSWORD, "password2": PASSWORD, **fields}
    return client.post("/accounts/signup/", form)


def log_in(client, name, password=PASSWORD):
    return client.post("/accounts/login/", {"login": name, "password": password})


@pytest.mark.parametrize("name", ["张三", "王", "Zoë", "grandma li", "小明99", "a@b.example"])
def test_signing_up_logs_in_with_the_starting_points(client, name):
    assert sign_up(client, name).url == "/"
    me = client.get("/api/me").json()
    assert me == {"name": name, "points": 1000, "guest": False, "program": False}
    client.post("/accounts/logout/")
    assert client.get("/api/me").status_code == 401
    log_in(client, name)
    assert get_user(client).username == name


@pytest.mark.parametrize(
    "name", ["<b>x</b>", "a\u200bb", "\u3164", "a\x00", "---", "x" * 31, "㍿" * 9]
)
def test_a_bad_name_is_refused(client, name):
    assert list(sign_up(client, name).context["form"].errors) == ["username"]
    response = client.post("/api/guests", {"name": name}, "application/json")
    assert (response.status_code, response.json()["error"]) == (400, "bad_name")


def test_a_name_is_the_same_in_any_case_or_width(client):
    User.objects.create_user("North", password=PASSWORD)
    assert sign_up(client, "ｎｏｒｔｈ").context["form"].errors == {
        "username": ["That name is taken."]
    }
    guest = client.post("/api/guests", {"name": "NORTH"}, "application/json").json()["name"]
    assert (guest[:5], guest[5:].isdecimal()) == ("NORTH", True)
    log_in(client, "ｎｏｒｔｈ")
    assert get_user(client).username == "North"


def test_a_guest_who_registers_stays_the_same_player(client):
    client.post("/play", {"game": "doudizhu", "name": "north"})
    guest = get_user(client)
    sign_up(client, "north", email="north@example.com")
    member = get_user(client)
    assert (guest.is_guest, member.is_guest, member.pk) == (True, False, guest.pk)
    assert (member.points, member.ledger.count(), member.seated_at.count()) == (1000, 1, 1)


def test_a_member_who_signs_up_again_keeps_the_first_account(client):
    sign_up(client, "north")
    sign_up(client, "south")
    assert sorted(User.objects.values_list("username", flat=True)) == ["north", "south"]


def test_a_profile_is_edited_and_its_text_stays_text(client):
    User.objects.create_user("south")
    sign_up(client, "north")
    form = {"username": "北风", "avatar": "fox", "motto": "<script>1</script>"}
    assert (
        "That name is taken"
        in client.post("/accounts/profile/", {**form, "username": "SOUTH"}).text
    )
    client.post("/accounts/profile/", form)
    page = client.get(get_user(client).get_absolute_url()).text
    assert all(part in page for part in ("北风", "fox.svg", "&lt;script&gt;1"))
    assert User.objects.named("北风").exists()


def test_changing_the_password_keeps_this_login_and_rechecks_open_sockets(client):
    sign_up(client, "north")
    User.objects.update(access_changed_at=None)
    form = {"oldpassword": PASSWORD, "password1": "longjing-tea", "password2": "longjing-tea"}
    client.post("/accounts/password/change/", form)
    assert get_user(client).check_password("longjing-tea")
    assert get_user(client).access_changed_at


def test_changing_the_password_is_confirmed_and_ends_tokens(client):
    sign_up(client, "north")
    user, other = get_user(client), User.objects.create_user("south")
    for holder in (user, User.objects.create_user("Kettle", owner=user), other):
        issue_token(holder)
    form = {"oldpassword": "wrong", "password1": "longjing-tea", "password2": "longjing-tea"}
    client.post("/accounts/password/change/", form)
    assert Token.objects.count() == 3
    page = client.post("/accounts/password/change/", form | {"oldpassword": PASSWORD}, follow=True)
    assert ("password is saved" in page.text, "are revoked" in page.text) == (True, True)
    assert [token.user for token in Token.objects.all()] == [other]


def test_wrong_passwords_are_limited_at_the_admins_login_too(client):
    User.objects.create_superuser("north", password=PASSWORD)
    for _ in range(5):
        log_in(client, "north", "wrong")
    assert "Too many wrong" in log_in(client, "north").text
    client.defaults["HTTP_HOST"] = "localhost"
    assert "Too many wrong" in log_in(client, "NORTH").text
    response = client.post("/admin/login/", {"username": "north", "password": PASSWORD})
    assert response.url.startswith("/accounts/login/")


def test_an_open_browser_gets_no_more_guesses_by_changing_the_name(client, settings):
    settings.TEAHOUSE_WRONG_PASSWORDS = 1
    sign_up(client, "north")
    form = {"username": "south", "avatar": get_user(client).avatar}
    client.post("/accounts/delete/", {"name": "north", "password": "wrong"})
    client.post("/accounts/profile/", form)
    assert get_user(client).username == "south"
    guess = {"email": "thief@example.org", "password": "wrong again"}
    assert "Too many wrong" in client.post("/accounts/profile/", form | guess).text
    assert "Too many wrong" in log_in(client, "south").text


def test_guests_and_accounts_share_one_limit_an_address(client, settings):
    settings.TEAHOUSE_ACCOUNTS_PER_HOUR = 2
    assert client.post("/api/guests", {}, "application/json").status_code == 201
    sign_up(client, "north")
    client.logout()
    for response in (sign_up(client, "south"), client.post("/api/guests", {}, "application/json")):
        assert (response.status_code, "at most 2 accounts" in response.text) == (429, True)
    other_browser = client.post("/api/guests", {}, "application/json", REMOTE_ADDR="127.0.0.2")
    assert other_browser.status_code == 201


def test_a_guest_is_led_from_the_admin_to_the_login(client):
    client.post("/play", {"game": "doudizhu"})
    assert client.get("/admin/", follow=True).request["PATH_INFO"] == "/accounts/login/"


def test_a_member_who_is_no_admin_is_told_so(client):
    User.objects.create_user("north", password=PASSWORD)
    form, path = {"login": "north", "password": PASSWORD}, client.get("/admin/login/").url
    assert "north, who is not an admin" in client.post(path, form, follow=True).text


def test_a_guest_is_warned_that_logging_in_loses_their_points(client, rf, settings):
    settings.SOCIALACCOUNT_PROVIDERS = {"github": {"APP": APP}}
    link = create_reset_link(rf.get("/"), User.objects.create_user("north"))
    pages, warning = ["/accounts/login/", "/accounts/signup/", link], "points (1000)"
    assert not any(warning in client.get(page, follow=True).text for page in pages)
    client.post("/play", {"game": "doudizhu"})
    assert all(warning in client.get(page, follow=True).text for page in pages)


def test_a_new_name_is_measured_as_it_will_be_stored(client):
    sign_up(client, "north")
    response = client.post("/accounts/profile/", {"username": "ﷺ" * 20, "avatar": "fox"})
    assert "at most 30 characters" in response.text


@pytest.mark.parametrize("page", ["logout", "profile", "password/change", "login"])
def test_each_account_page_opens(client, page):
    sign_up(client, "north")
    assert client.get(f"/accounts/{page}/").status_code == 200


def test_a_session_in_djangos_own_format_stays_logged_in(client):
    sign_up(client, "north")
    session = SessionStore()
    session.update(dict(client.session))
    session.save()
    client.cookies["sessionid"] = session.session_key
    assert get_user(client).username == "north"
