from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.admin.actions import ReasonForm, action_with_reason
from accounts.admin.base import ReadOnlyAdmin
from game.admin.games import GameFilter, game_title
from review import services
from review.models import Review


@action_with_reason(_("Review again"))
def restart(_admin: Any, request: HttpRequest, form: ReasonForm) -> Iterable[Review]:
    services.restart_reviews(Review.objects.filter(pk__in=[row.pk for row in form.rows]))
    return form.rows


@admin.register(Review)
class ReviewAdmin(ReadOnlyAdmin):
    list_display = ["created_at", game_title, "source", "state", "link"]
    list_display_links = None
    list_filter = [GameFilter, "status"]
    fields = ["created_at", "status"]
    ordering = ["-created_at"]
    actions = [restart]

    @admin.display(description=_("source"))
    def source(self, review: Review) -> str:
        return gettext("Played here") if review.match_id else gettext("Uploaded")

    @admin.display(description=_("state"))
    def state(self, review: Review) -> str:
        is_pending = review.status == Review.Status.PENDING
        return f"{review.get_status_display()}{f' {review.progress:.0%}' if is_pending else ''}"

    @admin.display(description=_("review"))
    def link(self, review: Review) -> str:
        return format_html(
            '<a href="{}">{}</a>', review.get_absolute_url(), gettext("Open the review")
        )
