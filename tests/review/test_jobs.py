import pytest
from django.utils import timezone

from accounts.models import Notification
from review import jobs, services
from review.models import Review
from review.selectors import count_reviews_ahead
from tests.support.reviews import (
    finish_next_review,
    make_move_reviews,
    play_stored_match,
    upload_for_review,
)
from tests.support.stored_table import create_members

pytestmark = pytest.mark.usefixtures("reviews_on")


def expire_leases():
    Review.objects.update(leased_until=timezone.now())


def test_another_worker_goes_on_where_a_dead_one_stopped_and_that_one_can_write_no_more(client):
    upload_for_review(client)
    first = jobs.claim_review()
    moves = make_move_reviews(first)
    jobs.store_moves(first, moves[:4])
    assert jobs.claim_review() is None
    expire_leases()
    second = jobs.claim_review()
    assert len(second.moves) == 4
    with pytest.raises(jobs.LeaseLost):
        jobs.store_moves(first, moves[4:])
    jobs.store_moves(second, moves[4:])
    stored = Review.objects.get()
    assert (stored.status, len(stored.moves), stored.accuracy) == ("done", 9, [100, 43])
    expire_leases()
    assert jobs.claim_review() is None


def test_a_match_played_here_goes_before_an_earlier_upload(client):
    upload_for_review(client)
    upload = Review.objects.get()
    played = services.request_match_review(play_stored_match(*create_members(2)), None, "")
    assert (count_reviews_ahead(played), count_reviews_ahead(upload)) == (0, 1)
    assert [jobs.claim_review(), jobs.claim_review()] == [played, upload]


def test_everyone_who_asked_is_told_once():
    black, white, _other = create_members(3)
    match = play_stored_match(black, white)
    for user in (black, white, black):
        services.request_match_review(match, user, "")
    assert not Notification.objects.filter(kind="review").exists()
    finish_next_review()
    told = Notification.objects.filter(kind="review").order_by("user")
    assert [(each.user, each.url) for each in told] == [
        (user, f"/reviews/{match.pk}/") for user in (black, white)
    ]
    assert told[0].message == "Your Gomoku review is ready."


def test_a_review_that_keeps_failing_is_given_up_until_someone_asks_again(client):
    url = "/api" + upload_for_review(client).url.rstrip("/")
    for _ in range(jobs.MAX_FAILURES):
        jobs.record_failure(jobs.claim_review())
    assert jobs.claim_review() is None
    assert client.get(url).json()["status"] == "failed"
    assert client.post(url).json()["status"] == "pending"
    assert finish_next_review().status == "done"
