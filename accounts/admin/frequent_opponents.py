"""List the pairs who meet most often in rated matches, so that admins can spot point farming."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern
from django.utils.text import capfirst

from accounts.admin.base import ReadOnlyAdmin, render_admin_page
from accounts.models import FrequentOpponents
from accounts.ranking.match_weights import REVIEW_PERIOD, find_frequent_pairs

MIN_MATCHES, MAX_PAIRS = 5, 100


@admin.register(FrequentOpponents)
class FrequentOpponentsAdmin(ReadOnlyAdmin):
    def get_urls(self) -> list[URLPattern]:
        """Keep only the list: a pair is not a stored row, so it has no page of its own."""
        return [url for url in super().get_urls() if (url.name or "").endswith("_changelist")]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        context = {
            "title": capfirst(self.opts.verbose_name_plural),
            "pairs": find_frequent_pairs(MIN_MATCHES, MAX_PAIRS),
            "days": REVIEW_PERIOD.days,
            "min_matches": MIN_MATCHES,
        }
        return render_admin_page(self, request, "opponents.html", **context)
