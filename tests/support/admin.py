"""Read and use the admin's pages through Django's test client."""

from html.parser import HTMLParser
from urllib.parse import urljoin
from uuid import uuid4

from asgiref.sync import async_to_sync
from django.contrib import admin
from django.forms.models import model_to_dict
from django.urls import reverse

from accounts.models import SiteRules


def get_changelists():
    """Return each registered model's admin, by the URL of its changelist."""
    return {
        reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist"): model_admin
        for model, model_admin in admin.site._registry.items()
    }


class ParsedPage(HTMLParser):
    """A page's `links` as absolute URLs, and the data that its `form` would send unchanged."""

    def __init__(self, html, url=""):
        super().__init__()
        self.url, self.links, self.form, self._field = url, set(), {}, None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "a" and attrs.get("href", "#")[:1] not in ("", "#") and "download" not in attrs:
            self.links.add(urljoin(self.url, attrs["href"]))
        elif tag in ("select", "textarea"):
            self._field = attrs.get("name")
        elif tag == "option" and "selected" in attrs:
            self.form.setdefault(self._field, []).append(attrs["value"])
        elif tag == "input" and "name" in attrs and attrs["type"] != "submit":
            if attrs["type"] != "checkbox":
                self.form.setdefault(attrs["name"], []).append(attrs.get("value", ""))
            elif "checked" in attrs:
                self.form[attrs["name"]] = ["on"]

    def handle_data(self, data):
        if self.lasttag == "textarea" and self._field:
            self.form[self._field], self._field = [data.removeprefix("\n")], None


def open_form(client, url):
    """Load a form, and return a function that submits it as loaded, with some fields changed."""
    shown = ParsedPage(client.get(url).text).form

    def save(**changes):
        form = {name: value for name, value in (shown | changes).items() if value is not None}
        return client.post(url, form)

    return save


def post_admin_action(client, action, *rows, **fields):
    page = f"/admin/{rows[0]._meta.app_label}/{rows[0]._meta.model_name}/"
    selected = [row.pk for row in rows]
    return client.post(page, {"action": action, "_selected_action": selected, **fields})


def confirm_admin_action(client, action, *rows, **fields):
    """Post an action with its confirmation form filled in."""
    fields = {"request_id": uuid4(), "note": "spam", **fields}
    return post_admin_action(client, action, *rows, **fields)


def set_site_rules(client, **changes):
    form = model_to_dict(SiteRules.current()) | changes
    assert client.post("/admin/accounts/siterules/1/change/", form).status_code == 302


@async_to_sync
async def read_download(response):
    return b"".join([part async for part in response.streaming_content])
