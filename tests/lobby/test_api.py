import pytest
from django.test import Client

from accounts.api import helpers
from accounts.models import User

pytestmark = pytest.mark.django_db
JSON = "application/json"


@pytest.fixture
def api():
    anonymous = Client(enforce_csrf_checks=True)
    token = anonymous.post("/api/guests", b"", JSON).json()["token"]
    return Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {token}"})


def open_table(client, **terms):
    return client.post("/api/tables", {"game": "doudizhu", **terms}, JSON)


def refusal(answer):
    assert answer.json()["message"]
    return answer.status_code, answer.json()["error"]


def test_public_tables_are_listed_in_pages(api, monkeypatch):
    monkeypatch.setattr(helpers, "PAGE_SIZE", 2)
    codes = [open_table(api).json()["code"] for _ in range(3)]
    open_table(api, public=False)
    first = api.get("/api/tables").json()
    second = api.get(first["next"]).json()
    assert [table["code"] for table in first["tables"] + second["tables"]] == codes[::-1]
    assert second["next"] is None
    shown = {"game": "doudizhu", "phase": "waiting", "seats": [None] * 3}
    assert second["tables"][0].items() >= shown.items()


@pytest.mark.parametrize(
    ("terms", "code", "named"),
    [
        ({"game": "mahjong"}, "unknown_game", "mahjong"),
        ({"options": {"colour": 1}}, "unknown_option", "colour"),
        ({"options": {"wild": "yes"}}, "unknown_value", "wild"),
        ({"stake": 101}, "bad_request", "stake"),
        ({"stake": True}, "bad_request", "stake"),
        ({"turn_seconds": -1}, "bad_request", "turn_seconds"),
        ({"turn_seconds": 10**30}, "bad_request", "turn_seconds"),
        ({"options": {"cap": 0}}, "unknown_value", "cap"),
        ({"game": "bigtwo", "options": {"players": 5}}, "unknown_value", "4, 3, 2"),
        ({"total_seconds": 60}, "bad_request", "Only board games"),
        ({"game": "wuhu", "total_seconds": 60, "turn_seconds": 9}, "bad_request", "not both"),
        ({"game": "wuhu", "increment_seconds": 2}, "bad_request", "needs total_seconds"),
        ({"public": "no"}, "bad_request", "public"),
    ],
)
def test_a_bad_table_names_its_fault(api, terms, code, named):
    answer = open_table(api, **terms)
    assert refusal(answer) == (400, code)
    assert named in answer.json()["message"]


@pytest.mark.parametrize(
    "body", [b"{", b"[]", b"\xff", b'{"name": 5}', b'{"x":' * 9999], ids=range(5)
)
def test_an_unreadable_body(api, body):
    assert refusal(api.post("/api/guests", body, JSON)) == (400, "bad_request")


def test_every_error_is_json(api, client):
    assert refusal(client.get("/api/me")) == (401, "login_required")
    assert refusal(api.get("/api/me", headers={"Authorization": "Bearer é"})) == (401, "bad_token")
    assert refusal(api.delete("/api/me")) == (405, "bad_method")
    assert refusal(api.post("/api/nothing")) == (404, "not_found")
    assert refusal(api.get("/api/matches/1")) == (404, "no_such_match")
    assert refusal(api.get("/api/me/ledger?page=0")) == (400, "bad_page")


def test_a_cookie_needs_the_csrf_token():
    client = Client(enforce_csrf_checks=True)
    client.force_login(User.objects.create_user("north"))
    assert refusal(open_table(client)) == (403, "csrf_failed")
    headers = {"X-CSRFToken": client.get("/").cookies["csrftoken"].value}
    assert (
        client.post("/api/tables", {"game": "doudizhu"}, JSON, headers=headers).status_code == 201
    )


def test_a_user_has_at_most_five_open_tables(api):
    assert [open_table(api).status_code for _ in range(6)] == [201] * 5 + [429]
    assert "at most 5" in open_table(api).json()["message"]


def test_wrong_codes_lock_a_guesser_out_of_private_tables_only(api, client):
    private, public = (open_table(api, public=flag).json()["code"] for flag in (False, True))
    assert client.get(f"/t/{private}").status_code == 200
    assert {client.get(f"/t/0000{n:02}").status_code for n in range(30)} == {404}
    refused = client.get(f"/t/{private}")
    assert (refused.status_code, "At most 30 wrong" in refused.text) == (429, True)
    assert client.get(f"/t/{public}").status_code == 200


def test_an_option_nested_to_any_depth_is_refused(api):
    for depth in range(850, 1000, 3):
        body = '{"game": "gomoku", "options": {"rule": %s}}' % ("[" * depth + "]" * depth)
        assert api.post("/api/tables", body, JSON).status_code == 400
