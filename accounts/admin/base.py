"""Base classes of every ModelAdmin, which validate URLs and save only the changed fields."""

from collections.abc import Callable
from datetime import datetime
from functools import cached_property, wraps
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.exceptions import DisallowedModelAdminToField
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.utils import NotRelationField, get_fields_from_path
from django.core.exceptions import BadRequest, FieldDoesNotExist, ValidationError
from django.core.paginator import Paginator
from django.db.models import JSONField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern

_COMPARISONS = ("exact", "gte", "gt", "lte", "lt")


class ChangedFieldsOnlyForm(forms.ModelForm):  # type: ignore[type-arg]
    """Keeps the stored value of each field that the admin did not change on the page."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # A script's POST has no `initial-` fields, so it is compared with the stored row instead.
        if not self.is_bound or any(name.startswith("initial-") for name in self.data):
            for field in self.fields.values():
                field.show_hidden_initial = True

    def full_clean(self) -> None:
        """Disable unchanged fields while validating, so that Django uses their stored values."""
        changed = self.changed_data if self.is_bound else self.fields
        kept = [f for name, f in self.fields.items() if not (f.disabled or name in changed)]
        for field in kept:
            field.disabled = True
        super().full_clean()
        for field in kept:
            field.disabled = False


class BaseAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    linked_filters: list[str] = []
    """Extra lookups to allow, because other admin pages link to this list with them."""

    def get_urls(self) -> list[URLPattern]:
        urls = super().get_urls()
        for url in urls:
            url.callback = self._validate_input(url.callback)
        return urls

    def lookup_allowed(self, lookup: str, value: Any, request: Any = None) -> bool:
        """Allow a valid filter, or raise BadRequest: on False, Django would log a traceback."""
        if lookup in (getattr(kind, "parameter_name", None) for kind in self.list_filter):
            return True
        path, _separator, last = lookup.rpartition("__")
        is_allowed = lookup in self.linked_filters or super().lookup_allowed(lookup, value, request)
        field_path = path if last in _COMPARISONS else lookup
        if not (is_allowed and self._is_valid_value(field_path, value)):
            raise BadRequest("This list has no such filter, or its field no such value.")
        return True

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        """Ignore the query string, from which Django would fill the form and crash on a time."""
        return {}

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any
    ) -> Any:
        form: Any = super().get_form(request, obj, change, **kwargs)
        bases = (ChangedFieldsOnlyForm, form)
        return type(form.__name__, bases, {"Meta": form.Meta}) if obj else form

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        columns = {field.name for field in obj._meta.concrete_fields}
        obj.save(update_fields=None if obj._state.adding else columns & set(form.changed_data))

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        for field in self.opts.many_to_many:
            if field.name not in form.changed_data:
                form.cleaned_data.pop(field.name, None)
        super().save_related(request, form, formsets, change)

    def _validate_input(self, view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
        """Wrap a view to refuse input that Django would pass to the database unchecked."""

        @wraps(view)
        def validating_view(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
            if "\0" in request.path or "%00" in request.GET.urlencode():
                raise BadRequest("The address holds a NUL.")
            if not self._are_posted_keys_valid(request):
                raise BadRequest("No row can have that key.")
            try:
                return view(request, *args, **kwargs)
            except DisallowedModelAdminToField as error:
                raise BadRequest(error) from None

        return validating_view

    def _are_posted_keys_valid(self, request: HttpRequest) -> bool:
        """Check the keys of the rows that were ticked in a list or chosen in a form."""
        paths = {ACTION_CHECKBOX_NAME: self.opts.pk.name}
        for field in self.opts.many_to_many:
            paths[field.name] = paths[f"initial-{field.name}"] = field.name
        keys = ((path, key) for name, path in paths.items() for key in request.POST.getlist(name))
        return all(self._is_valid_value(path, key) for path, key in keys)

    def _is_valid_value(self, path: str, text: str) -> bool:
        """Tell whether the field at `path` may be filtered on, and the database can take `text`."""
        try:
            field: Any = get_fields_from_path(self.model, path)[-1]
            while field.is_relation:
                field = field.target_field
            value = field.to_python(text)
            field.run_validators(value)
        except (FieldDoesNotExist, NotRelationField, ValidationError):
            return False
        # Repeated filtering would reveal a password hash, or the deal's secret in a match's JSON.
        if isinstance(field, JSONField) or field.name == "password":
            return False
        # A time in year 1 or 9999 can overflow when it is converted to another zone.
        return not isinstance(value, datetime) or datetime.min.year < value.year < datetime.max.year


class SingleRowAdmin(BaseAdmin):
    """The page of a model that has one row, which its `current` method returns."""

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect(f"admin:{self.opts.app_label}_{self.opts.model_name}_change", 1)

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        return self.model.current()

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class _AtLeast(int):
    def __str__(self) -> str:
        return f"{int(self)}+"


class _CappedCountPaginator(Paginator):  # type: ignore[type-arg]
    """Counts only a limited number of rows past the current page, and shows "1000+"."""

    max_count = 1000

    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        found: int = rows.order_by().values("pk")[: self.max_count + 1].count()
        return _AtLeast(self.max_count) if found > self.max_count else found


class LongListAdmin(BaseAdmin):
    """A list that stays quick however many rows it has. They cannot be deleted."""

    list_per_page = 25
    paginator = _CappedCountPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    # Sorting by a column without an index would read every row.
    sortable_by = []

    def get_paginator(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        paginator: Any = super().get_paginator(request, *args, **kwargs)
        page = request.GET.get("p", "")
        if page.isdecimal() and len(page) < 10:
            paginator.max_count += int(page) * self.list_per_page
        return paginator

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_act_permission(self, request: HttpRequest) -> bool:
        """Allow the list's actions to those with the model's `change` permission."""
        return super().has_change_permission(request)


class ReadOnlyAdmin(LongListAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


def render_admin_page(
    model_admin: Any, request: HttpRequest, template: str, **context: Any
) -> HttpResponse:
    context |= {**model_admin.admin_site.each_context(request), "opts": model_admin.opts}
    return render(request, f"admin/{template}", context)
