import re
import threading
from datetime import datetime, timedelta

import pytest
from allauth.account.models import EmailAddress
from django.contrib.auth import get_user
from django.contrib.auth.tokens import PasswordResetTokenGenerator, default_token_generator
from django.test import Client

from accounts.exceptions import Denied
from accounts.models import User
from accounts.passwords.reset import create_reset_link
from tests.accounts.login.test_login import PASSWORD
from tests.support.services import find_free_port, smtp_server

pytestmark = pytest.mark.django_db
FORGOTTEN, SITE = "/accounts/password/reset/", "https://tea.example.org"


@pytest.fixture
def mail(settings):
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", find_free_port()
    settings.DEFAULT_FROM_EMAIL, settings.TEAHOUSE_URL = "茶馆 <tea@example.org>", SITE


@pytest.fixture
def inbox(mail, settings):
    """What a real SMTP server has received."""
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    with smtp_server(settings.EMAIL_PORT) as received:
        yield received


def post(client, path, form=None, **options):
    """Post, and wait for any mail that this sends."""
    page = client.post(path, form, **options)
    for thread in threading.enumerate():
        if thread.name == "mail":
            thread.join()
    return page


def request_reset(client, address, **headers):
    return post(client, FORGOTTEN, {"email": address}, **headers)


def create_confirmed_member(name, address, **fields):
    user = User.objects.create_user(name, address, PASSWORD, **fields)
    EmailAddress.objects.create(user=user, email=address.lower(), verified=True)
    return user


def register(name, address, **options):
    client, form = Client(), {"username": name, "password1": PASSWORD, "password2": PASSWORD}
    post(client, "/accounts/signup/", {**form, "email": address}, **options)
    return client


def change_address(client, address):
    user = get_user(client)
    form = {"username": user.username, "avatar": user.avatar, "password": PASSWORD}
    return post(client, "/accounts/profile/", {**form, "email": address}, follow=True)


def find_link(message):
    return re.search(r"http\S+", message.get_content())[0]


def use_reset_link(client, link, password="longjing-tea"):
    page = client.get(link, follow=True)
    if page.status_code != 200:
        return page
    return client.post(page.request["PATH_INFO"], {"password1": password, "password2": password})


def test_one_mail_has_a_link_for_each_member_at_the_address(client, inbox):
    for name, fields in {"北风": {}, "南风": {}, "guest": {"is_guest": True}}.items():
        create_confirmed_member(name, "Li@example.com", **fields)
    create_confirmed_member("banned", "Li@example.com", is_active=False)
    User.objects.create_user("unconfirmed", "Li@example.com")
    request_reset(client, "li@EXAMPLE.com", HTTP_HOST="elsewhere.example")
    (message,) = inbox
    assert (message["To"], message["From"]) == ("li@example.com", "茶馆 <tea@example.org>")
    links = dict(re.findall(r"(\S+)\s+(http\S+)", message.get_content()))
    assert list(links) == ["北风", "南风"]
    assert all(link.startswith(f"{SITE}/accounts/") for link in links.values())
    use_reset_link(client, links["南风"])
    assert get_user(client).username == "南风"
    assert get_user(client).check_password("longjing-tea")


def test_the_owner_of_a_mistyped_address_cannot_take_the_account(client, inbox):
    register("north", "typo@example.com", HTTP_HOST="elsewhere.example")
    link = find_link(inbox.pop())
    assert link.startswith(f"{SITE}/accounts/")
    for stranger in (client, register("south", "")):
        assert "Log in as north" in stranger.post(link, follow=True).text
        assert "Check your mail" in request_reset(stranger, "typo@example.com").text
    assert get_user(stranger).username == "south"
    assert inbox == []


def test_an_unconfirmed_member_is_asked_to_confirm_and_then_gets_links(client, inbox):
    client.force_login(User.objects.create_user("north", "North@example.com", PASSWORD))
    asked = "Confirm North@example.com"
    assert asked in client.get("/accounts/profile/").text
    post(client, "/accounts/email/send")
    link = find_link(inbox.pop())
    assert client.get(link).status_code == 200
    request_reset(Client(), "north@example.com")
    assert inbox == []
    for _tap in range(2):
        page = client.post(link, follow=True).text
        assert ("address is confirmed" in page, asked in page) == (True, False)
    request_reset(Client(), "north@example.com")
    assert use_reset_link(Client(), find_link(inbox.pop())).url == "/"


def test_strangers_claims_do_not_shut_out_the_owner_of_an_address(inbox):
    for number in range(21):
        User.objects.create_user(f"claim{number}", "li@example.com")
    stranger = register("stranger", "li@example.com")
    pages = [post(stranger, "/accounts/email/send", follow=True).text for _ in range(3)]
    assert (len(inbox), "At most 3 links" in pages[-1]) == (3, True)
    register("li", "li@example.com").post(find_link(inbox.pop()))
    request_reset(Client(), "li@example.com")
    assert re.findall(r"(\S+)\s+http", inbox[-1].get_content()) == ["li"]


def test_a_new_address_needs_its_own_confirmation(client, inbox):
    client.force_login(create_confirmed_member("north", "old@example.com"))
    assert "on its way to typo@example.com" in change_address(client, "typo@example.com").text
    stale = find_link(inbox.pop())
    change_address(client, "new@example.com")
    assert client.post(stale).status_code == 410
    for name in ("old", "typo", "new"):
        request_reset(Client(), f"{name}@example.com")
    assert [message["Subject"] for message in inbox] == ["Confirm your address for Teahouse"]


def test_an_address_that_an_admin_replaced_gets_no_link(client, mail, mailoutbox):
    create_confirmed_member("north", "old@example.com")
    User.objects.update(email="new@example.com")
    for name in ("old", "new"):
        request_reset(client, f"{name}@example.com")
    assert mailoutbox == []


def test_without_mail_an_address_is_kept_and_nobody_is_asked_to_confirm_it(mailoutbox):
    client = register("north", "old@example.com")
    page = change_address(client, "new@example.com").text
    assert ("is saved" in page, "Confirm" in page) == (True, False)
    assert (get_user(client).email, mailoutbox) == ("new@example.com", [])


def test_a_stranger_cannot_tell_a_known_address(client, mail, mailoutbox):
    create_confirmed_member("north", "north@example.com")
    for status in (200, 200, 200, 429):
        pages = [request_reset(client, f"{name}@example.com") for name in ("north", "south")]
        assert [page.status_code for page in pages] == [status, status]
        assert pages[0].templates[0].name == pages[1].templates[0].name
    assert [message.to for message in mailoutbox] == [["north@example.com"]] * 3


def test_one_visitor_cannot_mail_everyone(client, mail, settings):
    settings.TEAHOUSE_RESETS_PER_HOUR = 1
    request_reset(client, "north@example.com")
    assert "At most 1 links" in request_reset(client, "south@example.com").text
    assert request_reset(client, "south@example.com", REMOTE_ADDR="127.0.0.2").status_code == 200


def test_a_dead_mail_server_shows_only_in_the_log(client, mail, settings, caplog):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    create_confirmed_member("north", "north@example.com")
    assert "Check your mail" in request_reset(client, "north@example.com").text
    assert "could not be mailed" in caplog.text


def test_without_mail_the_page_says_to_ask_an_admin(client, mailoutbox):
    User.objects.create_user("north", "north@example.com")
    assert FORGOTTEN in client.get("/accounts/login/").text
    assert "Ask an admin" in request_reset(client, "north@example.com").text
    assert not mailoutbox


@pytest.mark.parametrize("password", [PASSWORD, None])
def test_an_admins_link_works_once_and_ends_other_logins(client, rf, password):
    user = User.objects.create_user("north", password=password)
    other_browser, late = Client(), Client()
    other_browser.force_login(user)
    link = create_reset_link(rf.get("/admin/"), user)
    form_left_open = late.get(link).url
    assert "too short" in use_reset_link(client, link, "short").text
    assert use_reset_link(client, link).url == "/"
    assert (get_user(client), get_user(other_browser).is_anonymous) == (user, True)
    assert get_user(client).access_changed_at
    assert (
        use_reset_link(Client(), link).status_code
        == use_reset_link(late, form_left_open).status_code
        == 410
    )


@pytest.mark.parametrize(("hours", "status"), [(23, 302), (25, 410)])
def test_a_link_lasts_a_day(client, rf, monkeypatch, hours, status):
    link = create_reset_link(rf.get("/"), User.objects.create_user("north"))
    later = datetime.now() + timedelta(hours=hours)
    monkeypatch.setattr(PasswordResetTokenGenerator, "_now", lambda _: later)
    assert use_reset_link(client, link).status_code == status


def test_a_link_signed_with_djangos_own_salt_is_refused(client, rf):
    link = create_reset_link(rf.get("/"), user := User.objects.create_user("north"))
    token = link.rstrip("/").rpartition("/")[2]
    old_link = link.replace(token, default_token_generator.make_token(user))
    assert [use_reset_link(client, each).status_code for each in (old_link, link)] == [410, 302]


@pytest.mark.parametrize("change", [{"is_active": False}, {"is_guest": True}])
def test_guests_and_banned_players_get_no_link_and_can_use_none(client, rf, change):
    link = create_reset_link(rf.get("/"), User.objects.create_user("north"))
    User.objects.update(**change)
    assert use_reset_link(client, link).status_code == 410
    with pytest.raises(Denied):
        create_reset_link(rf.get("/"), User.objects.get())


@pytest.mark.parametrize("end", ["x/y", "AA/y", "茶/y", "MQ/set-password", f"{'OTk5' * 20}/1-2"])
def test_a_malformed_link_is_refused(client, end):
    User.objects.create_user("north", pk=1)
    assert client.get(f"{FORGOTTEN}{end}/").status_code == 410


def test_links_that_were_already_sent_keep_their_signature(rf):
    class SentLinks(PasswordResetTokenGenerator):
        key_salt = "accounts.resetting"

    user = User.objects.create_user("north")
    token = create_reset_link(rf.get("/"), user).rstrip("/").rpartition("/")[2]
    assert SentLinks().check_token(user, token)
