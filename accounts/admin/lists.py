"""Admin lists that cost the same however long they are."""

from functools import cached_property
from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.http import HttpRequest

from accounts.admin.base import BaseAdmin

COUNTED_AHEAD = 1000


class _AtLeast(int):
    def __str__(self) -> str:
        return f"{int(self)}+"


class _NearPaginator(Paginator):  # type: ignore[type-arg]
    """Counts only some pages past the one that is shown. Going there counts further."""

    reach = COUNTED_AHEAD

    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        found: int = rows.order_by().values("pk")[: self.reach + 1].count()
        return _AtLeast(self.reach) if found > self.reach else found


class LongListAdmin(BaseAdmin):
    list_per_page = 25
    paginator = _NearPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    # Sorting by a column without an index would read every row.
    sortable_by = []

    def get_paginator(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        paginator: Any = super().get_paginator(request, *args, **kwargs)
        page = request.GET.get("p", "")
        if page.isdecimal() and len(page) < 10:
            paginator.reach += int(page) * self.list_per_page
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
