"""A table number that the creator chooses."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.test import Client

from accounts.models import User
from game import services
from game.models import IS_OPEN, Table
from tests.support.client import SocketClient
from tests.support.stored_table import create_members

NEW = "/new/wuhu/"
FORM = {"clock": "60 0 0", "stake": 7, "option_preset": '"folk"', "code": "520520"}


def log_in():
    client = Client()
    client.force_login(create_members(1)[0])
    return client


def ask_for(client, code, **terms):
    body = {"game": "gomoku", "code": code, **terms}
    answer = client.post("/api/tables", body, "application/json")
    return answer.status_code, answer.json().get("code") or answer.json()["error"]


@pytest.mark.parametrize(
    ("typed", "code"), [("520520", "520520"), (520520, "520520"), ("０１２　０３４ ", "012034")]
)
def test_the_api_gives_the_number_as_people_type_it(db, typed, code):
    client = log_in()
    assert ask_for(client, typed) == (201, code)
    assert client.get(f"/t/{code}").status_code == 200


@pytest.mark.parametrize("typed", ["12345", "1234567", "abcdef", "١٢٣٤٥٦", -12345, 0, "12345\0"])
def test_anything_but_six_digits_is_refused(db, typed):
    assert ask_for(log_in(), typed) == (400, "bad_code")
    assert not Table.objects.exists()


def test_a_number_in_use_is_refused_even_to_its_creator(db):
    client = log_in()
    ask_for(client, "520520", public=False)
    assert ask_for(client, "520520") == ask_for(log_in(), "520520") == (409, "code_taken")


def test_a_number_that_a_club_uses_is_refused_like_any_other(db):
    host = log_in()
    club = host.post("/api/clubs", {"name": "Friday"}, "application/json").json()["code"]
    assert ask_for(host, "520520", club=club) == (201, "520520")
    assert ask_for(log_in(), "520520") == (409, "code_taken")


def test_the_form_says_that_a_number_is_in_use_and_keeps_its_values(client, db):
    ask_for(log_in(), "520520")
    page = client.post(NEW, FORM)
    assert page.status_code == 409
    assert page.context["form"].errors == {
        "code": ["Table 520520 is in use. Choose another number."]
    }
    for kept in ('value="520520"', 'value="7"', 'value="60 0 0" selected'):
        assert kept in page.text
    assert "/t/520520" not in page.text


def test_the_form_leads_to_the_users_own_table_that_has_the_number(client, db):
    client.post(NEW, FORM)
    assert 'href="/t/520520"' in client.post(NEW, FORM).text


def test_the_form_offers_the_last_chosen_number(client, db):
    assert "data-code" not in client.get(NEW).text
    assert client.post(NEW, FORM).url == "/t/520520"
    assert client.post(NEW, {**FORM, "code": ""}).url != "/t/520520"
    assert 'data-code="520520"' in client.get("/new/bigtwo/").text


def test_only_someone_who_was_there_takes_over_a_deserted_tables_number(db):
    family = log_in()
    ask_for(family, "520520")
    services.change_table(Table.objects.get(), services.unseat_users([User.objects.get()]))
    assert ask_for(log_in(), "520520") == (409, "code_taken")
    assert ask_for(family, "520520", game="bigtwo") == (201, "520520")
    assert Table.objects.get(IS_OPEN).game == "bigtwo"


def test_trying_numbers_counts_as_guessing_codes(db, settings):
    ask_for(log_in(), "520520", public=False)
    settings.TEAHOUSE_WRONG_CODES_PER_MINUTE = 3
    guesser = log_in()
    assert [ask_for(guesser, code)[0] for code in ("000001", "000002")] == [201, 201]
    assert ask_for(guesser, "000003") == ask_for(guesser, "520520") == (429, "too_many_codes")
    assert guesser.post(NEW, FORM).status_code == guesser.get("/t/520520").status_code == 429
    assert ask_for(guesser, None)[0] == 201


def test_of_several_who_ask_at_once_one_gets_the_number(shared_server):
    def ask(guest):
        body = {"game": "wuhu", "code": "731731"}
        return shared_server.request("/api/tables", body, guest.headers)[0]

    guests = [shared_server.create_guest() for _ in range(4)]
    with ThreadPoolExecutor(len(guests)) as pool:
        assert sorted(pool.map(ask, guests)) == [201, 409, 409, 409]


def test_a_page_of_an_earlier_table_cannot_reconnect_to_the_new_one(shared_server):
    guest = shared_server.create_guest()
    code = guest.open_table(code="731732")
    stale = SocketClient(shared_server, f"/ws/tables/{code}?table=0", guest.headers)
    assert stale.wait_for_disconnect() == ("table_closed", 4410)
