import json
from datetime import timedelta
from uuid import uuid4

import pytest
from django.test import Client
from django.utils import timezone

from accounts.models import User
from accounts.privacy.erasure import erase_users
from game.models import Match
from review import services
from review.models import Review
from tests.support import doudizhu
from tests.support.admin import confirm_admin_action
from tests.support.erasure import find_db_tables_containing
from tests.support.matches import random_record
from tests.support.reviews import (
    LEFT_A_THREE,
    finish_next_review,
    play_stored_match,
    upload_for_review,
)
from tests.support.stored_table import StoredTableDriver, create_members

pytestmark = pytest.mark.usefixtures("reviews_on")


@pytest.fixture
def players(db):
    return create_members(2)


@pytest.fixture
def match(players):
    return play_stored_match(*players)


def review_match(match):
    services.request_match_review(match, None, "")
    return finish_next_review()


def list_statuses(client, review_id):
    api, page = f"/api/reviews/{review_id}", f"/reviews/{review_id}/"
    paths = [api, f"{api}/moves/5?move=h7", page, f"{page}retry/1/"]
    return {client.post(api).status_code, *(client.get(path).status_code for path in paths)}


def test_a_review_is_queued_by_its_pages_script_and_read_in_the_readers_language(client, match):
    api = f"/api/reviews/{match.pk}"
    assert f'href="/reviews/{match.pk}/"' in client.get(f"/matches/{match.pk}/").text
    assert client.get(f"/reviews/{match.pk}/")["X-Robots-Tag"] == "noindex"
    assert client.get(api).json()["error"] == "no_such_review"
    assert client.post(api).json() == {"status": "pending", "progress": 0, "ahead": 0}
    assert client.get(f"/reviews/{match.pk}/retry/1/").url == f"/reviews/{match.pk}/"
    finish_next_review()
    review = client.get(api).json()
    assert (review["status"], review["accuracy"]) == ("done", [100, 43])
    assert review["moves"][5]["reason"] == "left an open three"
    chinese = client.get(api, headers={"Accept-Language": "zh-hans"}).json()
    assert "活三" in chinese["moves"][5]["reason"]
    assert list_statuses(client, match.pk) == {200}


def test_nothing_of_a_running_or_held_back_match_can_be_reviewed(client, players, match):
    assert list_statuses(client, StoredTableDriver(players, "doudizhu").id) == {403}
    assert list_statuses(client, uuid4()) == list_statuses(client, "nonsense") == {404}
    Match.objects.update(sealed=True)
    assert list_statuses(client, match.pk) == {403}
    assert not Review.objects.exists()


def test_an_unfinished_or_illegal_upload_is_refused(client):
    unfinished = {**LEFT_A_THREE, "moves": ["h8"]}
    refused = upload_for_review(client, unfinished)
    assert (refused.status_code, "Only a finished match" in refused.text) == (403, True)
    assert upload_for_review(client, {**LEFT_A_THREE, "moves": ["h8", "h8"]}).status_code == 400
    assert not Review.objects.exists()
    for record, is_offered in ((unfinished, False), (LEFT_A_THREE, True)):
        text = json.dumps(record)
        for page in (
            client.post("/records/", {"text": text}),
            client.post("/replay/", {"record": text}),
        ):
            assert ('action="/reviews/"' in page.text) == is_offered


def test_the_limit_names_itself_and_a_stored_or_queued_review_is_free(client, settings, players):
    settings.TEAHOUSE_REVIEWS_PER_HOUR = 2
    first = upload_for_review(client, names=["a"]).url
    assert upload_for_review(client, names=["a"]).url == first
    assert upload_for_review(client, names=["b"]).url != first
    refused = upload_for_review(client, names=["c"])
    assert (refused.status_code, "2 reviews an hour" in refused.text) == (429, True)
    finish_next_review()
    assert upload_for_review(client, names=["a"]).url == first
    assert upload_for_review(client, names=["c"], REMOTE_ADDR="10.0.0.2").status_code == 302
    client.force_login(players[0])
    assert upload_for_review(client, names=["d"]).status_code == 429
    # Matches played here count against the user alone, as a whole hall may share the address.
    matches = [play_stored_match(*players) for _ in range(3)]
    statuses = [client.post(f"/api/reviews/{match.pk}").status_code for match in matches]
    assert (statuses, Review.objects.count()) == ([200, 200, 429], 5)


def test_a_cookie_needs_the_csrf_token_to_ask(players, match):
    client = Client(enforce_csrf_checks=True)
    client.force_login(players[0])
    assert client.post(f"/api/reviews/{match.pk}").json()["error"] == "csrf_failed"


def test_without_engines_the_site_says_so_and_still_shows_stored_reviews(client, settings, match):
    stored = upload_for_review(client).url
    finish_next_review()
    settings.TEAHOUSE_SEARCH = False
    assert "cannot review" in client.post(f"/api/reviews/{match.pk}").json()["message"]
    assert upload_for_review(client).url == stored


def test_another_move_is_judged_by_what_the_review_stored(client, match):
    review_match(match)

    def attempt(move, ply=5):
        return client.get(f"/api/reviews/{match.pk}/moves/{ply}", {"move": move}).json()

    assert [attempt(move)["verdict"] for move in ("H7", "a1", "c3")] == ["good", "same", "other"]
    assert "h7" in attempt("h7")["view"]["white"]
    assert (attempt("h8")["legal"], attempt("h8")["reason"]) == (False, "h8 is not empty")
    assert not attempt("\0" * 500)["legal"]
    assert attempt("h7", 4)["error"] == attempt("h7", 99)["error"] == "no_such_mistake"


def test_any_suits_of_a_good_play_are_good_and_the_answer_shows_no_other_hand(client):
    setup = doudizhu.make_setup("333444555666777KK", kitty="888")
    moves = [
        "bid 3",
        "Kd Kc",
        "pass",
        "pass",
        "3d 3c 3h 4d 4c 4h 5d 5c 5h 6d 6c 6h 7d 7c 7h 8d 8c 8h",
    ]
    api = (
        "/api" + upload_for_review(client, {"game": "doudizhu", "setup": setup, "moves": moves}).url
    )
    finish_next_review(blunder=1, better=("3d",))
    answer = client.get(f"{api}moves/1", {"move": "3h"}).json()
    assert (answer["verdict"], answer["kind"], answer["view"]["hands"]) == ("good", "single", None)


def test_the_profile_charts_accuracy_and_shows_strangers_only_public_matches(client, players):
    for public in (True, False):
        review_match(play_stored_match(*players, public=public))
    play_stored_match(*players)
    for reader, count in ((players[0], 1), (players[1], 2)):
        client.force_login(reader)
        page = client.get(players[1].get_absolute_url())
        accuracy = page.context["all_stats"][0].accuracy
        assert (accuracy.average, accuracy.matches) == (43, count)
        assert ("Accuracy in reviewed matches" in page.text) == (count > 1)


def test_what_a_user_asked_for_is_exported_and_goes_with_the_account(client, players, match):
    client.force_login(players[1])
    client.post(f"/api/reviews/{match.pk}")
    finish_next_review()
    upload = upload_for_review(client, random_record("wuhu", 1)[0], ["Auntie Mei"])
    (visitor := Client()).force_login(players[0])
    assert visitor.post("/api" + upload.url.rstrip("/")).status_code == 200
    assert not players[0].requested_reviews.exists()
    exported = client.get("/accounts/export/").json()["reviews"]
    assert exported["accuracy"] == [{"match": str(match.pk), "accuracy": 43}]
    assert [each["names"] for each in exported["requested"]] == [[], ["Auntie Mei"]]
    erase_users(User.objects.filter(pk=players[1].pk))
    assert not find_db_tables_containing("Auntie Mei")
    assert not Review.objects.get().requested_by.exists()


def test_old_uploads_are_deleted_and_matches_reviews_stay(client, match):
    upload_for_review(client, names=["old"])
    review_match(match)
    Review.objects.update(created_at=timezone.now() - timedelta(days=31))
    upload_for_review(client, names=["new"])
    services.delete_old_uploads()
    assert sorted(Review.objects.values_list("names", flat=True)) == [[], ["new"]]


def test_an_admin_sees_the_queue_and_can_have_a_review_made_again(admin_client, match):
    review = review_match(match)
    assert f"/reviews/{match.pk}/" in admin_client.get("/admin/review/review/").text
    confirm_admin_action(admin_client, "restart", review)
    assert "Under way 0%" in admin_client.get("/admin/review/review/?status__exact=pending").text
