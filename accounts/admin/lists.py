"""Base classes for admin lists that stay quick however many rows they have."""

from functools import cached_property
from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.http import HttpRequest

from accounts.admin.base import BaseAdmin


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


class ReadOnlyAdmin(LongListAdmin):
    """Rows cannot be edited. The model's `change` permission allows the list's actions."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_act_permission(self, request: HttpRequest) -> bool:
        return super().has_change_permission(request)
