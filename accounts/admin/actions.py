"""Admin actions that ask for a reason first, and leave it in the audit trail."""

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
from django.shortcuts import render
from django.utils.text import Truncator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

MOST_AT_ONCE = 1000
"""Tables wait while an action's transaction holds SQLite's lock."""
_MOST_LISTED = 20
_LONGEST_LIST = 200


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
        """What the action is done to."""
        return self.rows

    def preview(self, subject: Any) -> tuple[str, list[str]]:
        """Return how the confirmation names one subject, and what it says will happen to it."""
        return str(subject), []


Act = Callable[[Any, HttpRequest, Any], Iterable[Model]]
"""Takes the admin, the request and the valid form, and returns the subjects that it changed."""


def action_with_reason(
    title: Any, form_class: type[ReasonForm] = ReasonForm, permission: str = "act"
) -> Callable[[Act], Callable[..., HttpResponse | None]]:
    def decorate(act: Act) -> Callable[..., HttpResponse | None]:
        @wraps(act)
        def action(self: Any, request: HttpRequest, chosen: QuerySet[Any]) -> HttpResponse | None:
            if (rows := get_selected_rows(request, chosen)) is None:
                return None
            form = form_class(rows, request.POST if "request_id" in request.POST else None)
            if not form.is_valid():
                return _ask(self, request, title, form)
            with transaction.atomic():
                changed = list(act(self, request, form))
                what = f"{title} {form.detail}".strip()
                add_to_audit_trail(request, changed, f"{what}: {form.cleaned_data['note']}")
            report_outcome(request, what, form.subjects, changed)
            return None

        return admin.action(description=title, permissions=[permission])(action)

    return decorate


def get_selected_rows(request: HttpRequest, chosen: QuerySet[Any]) -> list[Any] | None:
    """Return the rows, or tell the admin that they are too many."""
    rows = list(chosen[: MOST_AT_ONCE + 1])
    if len(rows) <= MOST_AT_ONCE:
        return rows
    messages.error(request, gettext("Choose at most %(limit)d at once.") % {"limit": MOST_AT_ONCE})
    return None


def report_outcome(request: HttpRequest, title: str, chosen: list[Any], changed: list[Any]) -> None:
    counts = {"title": title, "changed": len(changed), "chosen": len(chosen)}
    message = gettext("%(title)s: done for %(changed)d of %(chosen)d.") % counts
    done = set(changed)
    if not (left := [str(row) for row in chosen if row not in done]):
        messages.success(request, message)
        return
    names = Truncator(", ".join(left)).chars(_LONGEST_LIST)
    unchanged = gettext("Not changed: %(names)s") % {"names": names}
    messages.warning(request, f"{message} {unchanged}")


def add_to_audit_trail(request: HttpRequest, rows: Iterable[Model], message: str) -> None:
    if rows := list(rows):
        LogEntry.objects.log_actions(request.user.pk or 0, rows, CHANGE, message)


def _ask(model_admin: Any, request: HttpRequest, title: Any, form: ReasonForm) -> HttpResponse:
    carried = ("action", "select_across", ACTION_CHECKBOX_NAME)
    context = {
        "title": title,
        "opts": model_admin.opts,
        "form": form,
        "listed": [form.preview(subject) for subject in form.subjects[:_MOST_LISTED]],
        "unlisted": max(0, len(form.subjects) - _MOST_LISTED),
        "carried": [(name, value) for name in carried for value in request.POST.getlist(name)],
    }
    return render(request, "admin/act.html", model_admin.admin_site.each_context(request) | context)
