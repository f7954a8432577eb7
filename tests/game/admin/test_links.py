"""Every link of every admin list, and addresses that no link leads to."""

import logging
import re
from collections import deque
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.db.models import DateField
from django.test import Client

from accounts.admin.base import BaseAdmin
from accounts.models import User
from tests.support.admin import ParsedPage, get_changelists
from tests.support.admin_rows import fill_every_list
from tests.support.server import MANAGE, run_command
from tests.support.stored_table import create_members, record_win

HUGE = "9" * 20


def kind_of(link):
    """One row's page stands for all of that list's, and a link with one filter for its mixtures."""
    path, query = urlsplit(link).path, parse_qsl(urlsplit(link).query)
    names = [
        name if name in ("p", "_changelist_filters") else (name, value) for name, value in query
    ]
    return re.sub(r"/[\da-f-]+/(?=change|history|delete|$)", "/<id>/", path), frozenset(names)


@pytest.mark.slow
def test_every_link_of_every_list_leads_to_a_page(admin_client, monkeypatch):
    fill_every_list(admin_client)
    for model_admin in get_changelists().values():
        monkeypatch.setattr(model_admin, "list_per_page", 1)
    waiting, seen, failures = deque([("/admin/", 0)]), set(), []
    while waiting:
        address, depth = waiting.popleft()
        response = admin_client.get(address, follow=True)
        final = response.redirect_chain[-1][0] if response.redirect_chain else address
        # Django answers a filter that it rejects, or a missing row, by redirecting.
        is_turned_back = "?e=1" in final or (final == "/admin/" != address)
        if response.status_code != 200 or is_turned_back:
            failures.append(address)
        for link in (
            sorted(ParsedPage(response.text, final).links) if final.startswith("/admin/") else ()
        ):
            kind = kind_of(link)
            # The front page, a list, what a list links to, and from there the pages of rows.
            if kind not in seen and link != "/admin/" and (depth < 2 or len(kind[1]) < 2):
                seen.add(kind)
                waiting.append((link, depth + 1))
    assert failures == []
    paged = {path for path, names in seen if "p" in names}
    unpaged = {f"/admin/accounts/{x}/" for x in ("siterules", "siteprofile", "frequentopponents")}
    assert paged == set(get_changelists()) - unpaged
    assert ("/admin/game/match/", frozenset({("game", "wuhu")})) in seen


def test_the_game_filter_filters_matches(admin_client):
    north, south = create_members(2)
    record_win(north, south)
    match = record_win(north, south, "wuhu")
    page = admin_client.get("/admin/game/match/", {"game": "wuhu"})
    assert list(page.context["cl"].result_list) == [match]


def test_every_admin_checks_addresses_and_writes_only_changes():
    assert [a for a in get_changelists().values() if not isinstance(a, BaseAdmin)] == []


def garbled_addresses():
    for page, model_admin in get_changelists().items():
        for field in model_admin.opts.get_fields():
            endings = [f"={HUGE}"]
            if field.is_relation:
                endings += [f"__in=1,{HUGE}", f"__id__exact=-{HUGE}"]
            elif isinstance(field, DateField):
                endings += ["__gte=0001-01-01T00:00%2B14:00", "__lt=9999-12-31T23:59-12:00"]
                endings += ["__year=99999"]
            elif field.primary_key:
                endings += ["__regex=("]
            yield from (f"{page}?{field.name}{ending}" for ending in endings)
        for name in ("p", "o", "q", "_to_field"):
            yield from (f"{page}?{name}={value}" for value in (HUGE, "%00"))
        for key in (HUGE, "%00", "_00"):
            yield from (f"{page}{key}/{view}/" for view in ("change", "history", "delete"))
        yield f"{page}1/history/?p={HUGE}"
        yield f"{page}add/?groups={HUGE}&permissions={HUGE}&starts_at={HUGE}"
    yield from (f"/admin/r/{kind}/{key}/" for kind in (1, HUGE) for key in (HUGE, "%00", "x"))
    asked = "/admin/autocomplete/?app_label=game&model_name=chatreport&field_name=speaker"
    yield from (f"{asked}&{more}" for more in (f"page={HUGE}", "term=%00", f"term={HUGE}"))


def garbled_requests_that_break():
    """Return those that get a 500 or log an error. This runs on PostgreSQL too."""
    client, broken = Client(raise_request_exception=False), []
    client.force_login(User.objects.create_superuser("root"))
    fill_every_list(client)
    errors = logging.Handler(logging.ERROR)
    errors.emit = lambda record: broken.append(f"{asked}: {record.exc_info}")
    logging.getLogger("django").addHandler(errors)
    try:
        for asked in garbled_addresses():
            client.get(asked)
        request = client.get(asked := "/admin/").wsgi_request
        for asked, model_admin in get_changelists().items():
            for action in list(model_admin.get_actions(request))[:1]:
                for key in (HUGE, "x", "\0"):
                    client.post(asked, {"action": action, "_selected_action": key})
        for key in (HUGE, "\0"):
            client.post(asked := "/admin/auth/group/add/", {"name": "new", "permissions": key})
    finally:
        logging.getLogger("django").removeHandler(errors)
    return broken


@pytest.mark.slow
def test_no_garbled_address_breaks_a_page_on_sqlite(db):
    assert garbled_requests_that_break() == []


@pytest.mark.slow
def test_no_garbled_address_breaks_a_page_on_postgresql(postgres, tmp_path):
    code = f"from {__name__} import garbled_requests_that_break as found; print(found())"
    command = [*MANAGE, "shell", "--no-imports", "-c", code]
    result = run_command(command, tmp_path, DATABASE_URL=postgres.create_database())
    assert result.stdout.strip() == "[]", result.stderr


@pytest.mark.parametrize(
    "address", ["game/match/?results__user=", "accounts/ledgerentry/?user__id__exact="]
)
def test_an_id_that_no_row_can_have_is_refused(admin_client, address):
    assert admin_client.get(f"/admin/{address}{HUGE}").status_code == 400
    assert admin_client.get(f"/admin/{address}12345").status_code == 200
