"""The site's name and logo, from the admin's form to the pages."""

import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError
from django.template.loader import render_to_string
from PIL import Image

from accounts import branding
from accounts.login import email_confirmation
from accounts.models import AuditEntry, SiteProfile
from tests.accounts.login.test_login import sign_up
from tests.support.admin import open_form
from tests.support.photos import make_sideways_photo

pytestmark = pytest.mark.django_db
FORM = "/admin/accounts/siteprofile/1/change/"


@pytest.fixture
def save(admin_client, django_capture_on_commit_callbacks):
    def save_form(**changes):
        with django_capture_on_commit_callbacks(execute=True):
            return open_form(admin_client, FORM)(**changes)

    return save_form


def test_the_name_replaces_teahouse_and_stays_text(save, client, admin_client):
    table = admin_client.post("/play", {"game": "gomoku"}).url.partition("#")[0]
    save(name=" 王家\n<b>Club ", welcome="Tea at <eight>")
    for path in ["/", "/nothing", "/accounts/login/", "/admin/", table]:
        page = admin_client.get(path).text
        assert "王家 &lt;b&gt;Club</title>" in page
        assert ("Teahouse" in page, "<b>Club" in page) == (False, False)
    assert "Tea at &lt;eight&gt;" in client.get("/").text
    assert client.get("/manifest.json").json()["name"] == "王家 <b>Club"
    save(name="")
    assert "茶館</title>" in client.get("/", headers={"Accept-Language": "zh-TW"}).text


def test_mail_uses_the_name(save, client, settings, monkeypatch):
    subjects = []
    monkeypatch.setattr(
        email_confirmation, "send_in_background", lambda _to, subject, _: subjects.append(subject)
    )
    settings.EMAIL_HOST = "localhost"
    save(name="Club")
    sign_up(client, "north", email="north@example.com")
    assert subjects == ["Confirm your address for Club"]


def test_a_logo_is_encoded_again_whole_and_can_be_removed(save, client):
    save(upload=SimpleUploadedFile("logo.jpg", make_sideways_photo()))
    save(name="Club")
    url = branding.get_branding().logo_url
    assert f'rel="icon" href="{url}"' in client.get("/").text
    assert client.get("/favicon.ico").url == url
    logo = Image.open(io.BytesIO(client.get(url).content))
    assert (logo.format, logo.size, dict(logo.getexif())) == ("WEBP", (192, 192), {})
    margin, top, bottom = (logo.getpixel(point) for point in [(5, 96), (96, 5), (96, 186)])
    assert (margin[3], top[0] > 200, bottom[2] > 200) == (0, True, True)
    (source,) = {icon["src"] for icon in client.get("/manifest.json").json()["icons"]}
    icon = Image.open(io.BytesIO(client.get(source).content))
    assert (icon.format, icon.size, icon.mode) == ("PNG", (512, 512), "RGB")
    save(remove_logo="on")
    assert (url in client.get("/").text, client.get(url).status_code) == (False, 404)


def test_a_bad_logo_or_a_short_code_is_refused_and_nothing_is_lost(save):
    upload = SimpleUploadedFile("logo.svg", b"<svg/>")
    page = save(name="Club", invitation_code="a-b-c", upload=upload).text
    assert "cannot be read as a JPEG" in page
    assert "at least 4 letters" in page
    assert ('value="Club"' in page, SiteProfile.objects.exists()) == (True, False)


def test_the_audit_trail_does_not_hold_the_code(save):
    save(invitation_code="jasmine")
    assert AuditEntry.objects.get().get_change_message() == "Changed Invitation code."


def test_another_workers_change_arrives_when_the_cache_expires(
    save, monkeypatch, django_assert_num_queries
):
    save(name="Old")
    monkeypatch.setattr(branding.time, "monotonic", lambda: 100)
    branding.get_branding()
    SiteProfile.objects.update(name="New")
    with django_assert_num_queries(0):
        assert branding.get_branding().name == "Old"
    monkeypatch.setattr(branding.time, "monotonic", lambda: 100 + branding.CACHE_SECONDS)
    assert branding.get_branding().name == "New"


def test_the_name_outlasts_the_database(save, monkeypatch, django_assert_num_queries):
    def fail(*_fields):
        raise OperationalError

    save(name="Club")
    branding.get_branding()
    branding.expire_branding()
    with django_assert_num_queries(0):
        assert "Club</title>" in render_to_string("500.html")
    monkeypatch.setattr(SiteProfile.objects, "values_list", fail)
    assert branding.get_branding().name == "Club"
