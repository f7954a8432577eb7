"""Admin actions that ask for a reason first, and write it to the audit trail."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any
from uuid import uuid4

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.models import CHANGE, LogEntry
from django.db import transaction
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.text import Truncator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.admin.base import render_admin_page

MAX_SELECTED_ROWS = 1000
"""Kept low because moves wait while an action's transaction holds SQLite's lock."""
_MAX_PREVIEWED_ROWS = 20
_MAX_NAMES_LENGTH = 200


class ReasonForm(forms.Form):
    note = forms.CharField(label=_("Reason"), max_length=200)
    request_id = forms.UUIDField(initial=uuid4, widget=forms.HiddenInput)

    explanation: Any = ""

    def __init__(self, rows: list[Any], data: Any = None) -> None:
        super().__init__(data)
        self.rows = rows

    @property
    def detail(self) -> str:
        """What the audit trail says besides the action and its reason."""
        return ""

    @property
    def subjects(self) -> list[Any]:
        """The objects that the action changes, which are the selected rows by default."""
        return self.rows

    def preview(self, subject: Any) -> tuple[str, list[str]]:
        """Return a subject's name and the action's effects on it, for the confirmation page."""
        return str(subject), []


ActionHandler = Callable[[Any, HttpRequest, Any], Iterable[Model]]
"""Takes the admin, the request and the valid form, and returns the subjects that it changed."""


def action_with_reason(
    title: Any, form_class: type[ReasonForm] = ReasonForm, permission: str = "act"
) -> Callable[[ActionHandler], Callable[..., HttpResponse | None]]:
    """Turn a handler into an admin action that first shows `form_class` for confirmation."""

    def decorate(handler: ActionHandler) -> Callable[..., HttpResponse | None]:
        @wraps(handler)
        def action(self: Any, request: HttpRequest, selected: QuerySet[Any]) -> HttpResponse | None:
            if (rows := get_selected_rows(request, selected)) is None:
                return None
            form = form_class(rows, request.POST if "request_id" in request.POST else None)
            if not form.is_valid():
                return _render_confirmation(self, request, title, form)
            with transaction.atomic():
                changed = list(handler(self, request, form))
                summary = f"{title} {form.detail}".strip()
                add_to_audit_trail(request, changed, f"{summary}: {form.cleaned_data['note']}")
            report_outcome(request, summary, form.subjects, changed)
            return None

        return admin.action(description=title, permissions=[permission])(action)

    return decorate


def get_selected_rows(request: HttpRequest, selected: QuerySet[Any]) -> list[Any] | None:
    """Return the selected rows. If they are too many, show an error and return None."""
    rows = list(selected[: MAX_SELECTED_ROWS + 1])
    if len(rows) <= MAX_SELECTED_ROWS:
        return rows
    message = gettext("Choose at most %(limit)d at once.") % {"limit": MAX_SELECTED_ROWS}
    messages.error(request, message)
    return None


def report_outcome(request: HttpRequest, title: str, rows: list[Any], changed: list[Any]) -> None:
    counts = {"title": title, "changed": len(changed), "chosen": len(rows)}
    message = gettext("%(title)s: done for %(changed)d of %(chosen)d.") % counts
    done = set(changed)
    if not (left := [str(row) for row in rows if row not in done]):
        messages.success(request, message)
        return
    names = Truncator(", ".join(left)).chars(_MAX_NAMES_LENGTH)
    unchanged = gettext("Not changed: %(names)s") % {"names": names}
    messages.warning(request, f"{message} {unchanged}")


def add_to_audit_trail(request: HttpRequest, rows: Iterable[Model], message: str) -> None:
    if rows := list(rows):
        LogEntry.objects.log_actions(request.user.pk or 0, rows, CHANGE, message)


def _render_confirmation(
    model_admin: Any, request: HttpRequest, title: Any, form: ReasonForm
) -> HttpResponse:
    names = ("action", "select_across", ACTION_CHECKBOX_NAME)
    context = {
        "title": title,
        "form": form,
        "previews": [form.preview(subject) for subject in form.subjects[:_MAX_PREVIEWED_ROWS]],
        "unlisted": max(0, len(form.subjects) - _MAX_PREVIEWED_ROWS),
        "hidden_fields": [(name, value) for name in names for value in request.POST.getlist(name)],
    }
    return render_admin_page(model_admin, request, "confirm_action.html", **context)
