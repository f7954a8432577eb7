"""What the admin's lists of chat lines share."""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.db.models import Exists, Model, OuterRef, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.admin.actions import ReasonForm, action_with_reason


class ReportedFilter(admin.SimpleListFilter):
    title, parameter_name = _("reported"), "reported"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("yes", _("Yes"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        reports = queryset.model.reported_by.through.objects.filter(chatline=OuterRef("pk"))
        return queryset.filter(Exists(reports)) if self.value() else queryset


@action_with_reason(_("Mark as dealt with"), permission="manage")
def dismiss(model_admin: Any, request: HttpRequest, form: ReasonForm) -> Iterable[Model]:
    model_admin.model.reported_by.through.objects.filter(chatline__in=form.rows).delete()
    return form.rows
