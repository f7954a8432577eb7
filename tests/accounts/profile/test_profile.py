import io
import re
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test import Client
from django.utils import timezone
from PIL import Image

from accounts.authentication import issue_token
from accounts.guests import expire_guests
from accounts.models import Photo, SiteRules, User
from accounts.moderation.sanctions import clear_profile, rename_user
from accounts.moderation.word_filter import mask_filtered_words
from accounts.profile import photos
from tests.support.browser import PASSWORD
from tests.support.erasure import finish_erasures
from tests.support.photos import make_sideways_photo
from tests.support.stored_table import create_members, record_win

pytestmark = pytest.mark.django_db
SETTINGS = "/accounts/profile/"


@pytest.fixture
def user(client):
    user = User.objects.create_user("张三", "zhang@example.org", PASSWORD, motto="喝茶")
    client.force_login(user)
    return user


def save_profile(client, user, photo=None, **changes):
    user.refresh_from_db()
    form = {name: getattr(user, name) for name in ("username", "avatar", "motto", "email")}
    if photo is not None:
        form["photo"] = SimpleUploadedFile("me.jpg", photo)
    response = client.post("/accounts/profile/", form | changes)
    user.refresh_from_db()
    return {} if response.status_code == 302 else response.context["form"].errors


def get_form_data(page):
    """Return what a browser would send of the page's text, hidden and chosen inputs."""
    inputs = (
        dict(re.findall(r'([\w-]+)(?:="([^"]*)")?', tag))
        for tag in re.findall("<input[^>]*>", page.text)
    )
    return {
        tag["name"]: tag.get("value", "")
        for tag in inputs
        if tag["type"] != "file" and (tag["type"] != "radio" or "checked" in tag)
    } | {"language": page.context["form"]["language"].value()}


def encode_image(image, kind, **options):
    image.save(content := io.BytesIO(), kind, **options)
    return content.getvalue()


def fetch_avatar(client, user):
    return Image.open(io.BytesIO(client.get(f"/avatars/{user.avatar}").content))


def test_a_phones_photo_comes_out_upright_square_and_without_its_metadata(client, user):
    assert save_profile(client, user, make_sideways_photo()) == {}
    picture = fetch_avatar(client, user)
    assert (picture.format, picture.size, dict(picture.getexif())) == ("WEBP", (192, 192), {})
    for x in (20, 170):
        assert picture.getpixel((x, 20))[0] > 200 > picture.getpixel((x, 170))[0]
    assert save_profile(client, user, motto="still mine") == {}
    address = f"/avatars/{user.avatar}"
    assert address in client.get("/").text
    save_profile(client, user, avatar="fox")
    assert (Photo.objects.count(), client.get(address).status_code) == (0, 302)


@pytest.mark.parametrize(
    ("mode", "grey", "kind"),
    [
        ("P", 0, "GIF"),
        ("CMYK", (0, 0, 0, 127), "JPEG"),
        ("I;16", 32768, "PNG"),
        ("LA", (128, 255), "PNG"),
    ],
)
def test_pictures_of_other_kinds_keep_their_shade(client, user, mode, grey, kind):
    image = Image.new(mode, (30, 20), grey)
    if mode == "P":
        image.putpalette([128] * 3)
    assert save_profile(client, user, encode_image(image, kind)) == {}
    assert fetch_avatar(client, user).convert("L").getpixel((90, 90)) == pytest.approx(128, abs=4)


def test_a_bad_upload_is_refused_with_its_cause_and_changes_nothing(client, user, settings):
    settings.TEAHOUSE_AVATAR_BYTES = 2**19
    for content, cause in [
        (b"<svg onload='alert(1)'/>", "cannot be read"),
        (make_sideways_photo()[:900], "cannot be read"),
        (encode_image(Image.new("1", (6000, 6000)), "PNG"), "30 million pixels"),
        (bytes(2**19 + 1), "at most 0.5 MiB"),
    ]:
        assert cause in save_profile(client, user, content, motto="lost")["photo"][0]
    assert (user.motto, Photo.objects.count()) == ("喝茶", 0)
    assert "avatar" in save_profile(client, user, avatar="../../x")


@pytest.mark.parametrize(
    ("mode", "size", "kind", "options", "cause"),
    [
        ("1", (1, 2_900_000), "PNG", {}, "20000 pixels wide or high"),
        ("1", (2_900_000, 1), "PNG", {}, "20000 pixels wide or high"),
        ("L", (6000, 6000), "JPEG", {"progressive": True}, "30 million pixels"),
        ("L", (4000, 3300), "WEBP", {"lossless": True, "method": 0}, "13 million pixels"),
    ],
)
def test_a_small_file_that_would_take_much_memory_is_refused(
    client, user, mode, size, kind, options, cause
):
    content = encode_image(Image.new(mode, size), kind, **options)
    assert cause in save_profile(client, user, content)["photo"][0]


def test_photos_are_limited_by_the_hour(client, user, settings):
    settings.TEAHOUSE_PHOTOS_PER_HOUR = 1
    assert save_profile(client, user, make_sideways_photo()) == {}
    assert (
        "at most 1 photos an hour" in save_profile(client, user, make_sideways_photo())["photo"][0]
    )
    assert save_profile(client, user, motto="no photo") == {}


def test_only_two_photos_are_decoded_at_once(client, user, settings, monkeypatch):
    settings.TEAHOUSE_PHOTOS_PER_HOUR = sys.maxsize
    started, finish = threading.Barrier(3, timeout=30), threading.Event()
    with monkeypatch.context() as patch, ThreadPoolExecutor() as threads:
        patch.setattr(photos, "convert_picture", lambda *_: (started.wait(), finish.wait(30)))
        for _ in range(2):
            threads.submit(photos.convert_to_avatar, user, io.BytesIO())
        started.wait()
        refused = save_profile(client, user, make_sideways_photo())
        finish.set()
    assert "Only 2 photos" in refused["photo"][0]
    assert save_profile(client, user, make_sideways_photo()) == {}


def test_a_photo_is_asked_for_again_when_another_field_is_invalid(client, user):
    form = get_form_data(client.get(SETTINGS)) | {"username": ""}
    page = client.post(
        SETTINGS, form | {"photo": SimpleUploadedFile("me.jpg", make_sideways_photo())}
    )
    assert "Choose your photo again" in page.text


def test_settings_left_open_write_only_what_was_changed(client, user):
    save_profile(client, user, make_sideways_photo())
    form = get_form_data(client.get(SETTINGS))
    rename_user(user, "李四")
    clear_profile(user)
    User.objects.update(email="li@example.org", language="en", avatar="fox")
    User.objects.create_user("张三")
    refused = client.post(SETTINGS, form | {"motto": "长" * 81})
    assert list(refused.context["form"].errors) == ["motto"]
    rename_user(user, "王五")
    assert client.post(SETTINGS, get_form_data(refused) | {"motto": "下棋"}).status_code == 302
    user.refresh_from_db()
    stored = (user.username, user.motto, user.email, user.language, user.avatar)
    assert stored == ("王五", "下棋", "li@example.org", "en", "fox")


def test_a_new_email_takes_the_password(client, user):
    assert "password" in save_profile(client, user, email="thief@example.org")
    assert save_profile(client, user, email="new@example.org", password=PASSWORD) == {}


def test_a_profile_obeys_mutes_and_the_word_filter(client, user):
    SiteRules.objects.create(filtered_words="ass")
    assert list(save_profile(client, user, motto="you A.S.S", username="ａｓｓ1")) == [
        "username",
        "motto",
    ]
    User.objects.update(muted_until=timezone.now() + timedelta(hours=1))
    assert (save_profile(client, user, motto="hear me"), user.motto) == ({}, "喝茶")
    table = client.post("/api/tables", {"game": "wuhu", "title": "hear me"}, "application/json")
    assert table.json()["error"] == "muted"


@pytest.mark.parametrize(
    ("line", "masked"),
    [
        ("你是笨蛋吗", "你是**吗"),
        ("笨 \u200b蛋", "****"),
        ("笨\u3164蛋", "***"),
        ("I pass, ＡＳＳ!", "I pass, ***!"),
        ("a classic c++", "a classic ***"),
        ("ﬁne ass", "ﬁne ***"),
    ],
)
def test_filtered_words_become_stars(line, masked):
    assert mask_filtered_words(line, "笨蛋\r\n\r\n Ass \r\nc++") == masked


def test_the_language_follows_the_account_to_another_browser(client, user):
    save_profile(client, user, language="zh-hant")
    assert "排行榜" in client.get("/").text
    client.post("/language", {"language": "zh-hans"})
    other_browser = Client()
    other_browser.post("/accounts/login/", {"login": "张三", "password": PASSWORD})
    assert "斗地主" in other_browser.get("/").text
    save_profile(other_browser, user, language="")
    assert "Leaderboard" in other_browser.get("/").text


def test_a_profile_charts_the_rating_and_keeps_private_tables_private(client, user):
    (other,) = create_members(1)
    record_win(user, other)
    record_win(other, user, public=False)
    own, public = (reader.get(user.get_absolute_url()).context for reader in (client, Client()))
    (stats,) = own["all_stats"]
    assert (stats.totals.wins, stats.totals.losses, stats.rating_chart.highest) == (1, 1, 1605)
    assert stats.rating_chart.points.split()[1:] == ["150.0,0.0", "300.0,80.0"]
    assert (len(own["page"]), len(public["page"])) == (2, 1)


def test_a_player_exports_their_data(client, user):
    match = record_win(user, *create_members(1))
    data = client.get("/accounts/export/").json()
    assert (data["name"], data["motto"], data["ratings"]) == ("张三", "喝茶", {"gomoku": 1605})
    assert sum(entry["amount"] for entry in data["ledger"]) == data["points"] == 1040
    assert [row["match"] for row in data["results"]] == [str(match.pk)]
    assert Client().get("/accounts/export/").status_code == 302


def test_deleting_an_account_leaves_the_others_their_records(client, user):
    (other,) = create_members(1)
    match, token = record_win(user, other), issue_token(user)
    save_profile(client, user, make_sideways_photo())
    refused = client.post("/accounts/delete/", {"name": "张三", "password": "wrong"})
    assert list(refused.context["form"].errors) == ["password"]
    client.post("/accounts/delete/", {"name": "张三", "password": PASSWORD})
    assert client.get("/api/me", headers={"Authorization": f"Bearer {token}"}).status_code == 401
    assert client.get(user.get_absolute_url()).status_code == 404
    assert "(deleted player)" in client.get(other.get_absolute_url()).text
    assert "Your place" not in client.get("/leaderboard/").text
    assert client.get(f"/api/matches/{match.pk}").json()["ending"]["kind"] == "resign"
    call_command("audit")
    finish_erasures()
    call_command("dumpdata", stdout=(dump := io.StringIO()))
    traces = ("张三", "喝茶", "zhang@", "accounts.photo")
    assert [trace for trace in traces if trace in dump.getvalue()] == []
    assert User.objects.create_user("张三").points == 1000


def test_the_only_admin_cannot_delete_themselves(admin_client):
    form = {"name": "admin", "password": "password"}
    assert "only admin" in admin_client.post("/accounts/delete/", form).text


def test_unused_guests_expire_and_a_visit_keeps_one(client):
    (member,), (gone, back) = create_members(1), create_members(2, is_guest=True)
    User.objects.update(last_seen_on=timezone.localdate() - timedelta(days=31))
    client.get("/api/me", headers={"Authorization": f"Bearer {issue_token(back)}"})
    expire_guests()
    assert set(User.objects.filter(is_deleted=False)) == {member, back}
    assert not User.objects.named(gone.username).exists()


def test_blocked_players_are_kept_from_my_tables_and_from_my_quick_matches(client, user):
    (blocked,), theirs = create_members(1), Client()
    theirs.force_login(blocked)
    client.post(f"/players/{blocked.pk}/block")
    mine = "/t/" + client.post("/api/tables", {"game": "wuhu"}, "application/json").json()["code"]
    assert theirs.get(mine).status_code == 403
    for seeker in (client, theirs, client):
        found = seeker.post("/api/quick", {"game": "wuhu"}, "application/json").json()
        assert found["code"] is None
    assert blocked.username in client.get("/accounts/profile/").text
    client.post("/api/me/blocks", {"name": blocked.username, "blocked": False}, "application/json")
    assert theirs.get(mine).status_code == 200
    for name, status in [("张三", 400), ("nobody\0", 404)]:
        response = client.post("/api/me/blocks", {"name": name}, "application/json")
        assert response.status_code == status
