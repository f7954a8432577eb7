"""The list of one's notifications, as a page and in the API."""

from typing import Annotated, TypedDict

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from msgspec import Meta

from accounts.api.helpers import (
    PAGE_SIZE,
    RequestBody,
    get_api_user,
    json_response,
    paginate,
    parse_body,
)
from accounts.authentication import get_logged_in_user
from accounts.notifications.selectors import (
    NotificationData,
    get_notifications,
    serialize_notification,
)
from accounts.notifications.services import mark_read

ROWS_PER_PAGE = 30


class NotificationsPage(TypedDict):
    notifications: list[NotificationData]
    next: str | None


class ReadRequest(RequestBody):
    ids: Annotated[list[Annotated[int, Meta(ge=0, lt=2**53)]], Meta(max_length=PAGE_SIZE)]


def list_notifications(request: HttpRequest) -> HttpResponse:
    rows, next_url = paginate(request, get_notifications(get_api_user(request).pk))
    found = [serialize_notification(row) for row in rows]
    return json_response(NotificationsPage(notifications=found, next=next_url))


def read_notifications(request: HttpRequest) -> HttpResponse:
    user = get_api_user(request)
    mark_read(user.notifications.filter(pk__in=parse_body(request, ReadRequest).ids))
    return json_response({})


@login_required
@never_cache
def notifications_page(request: HttpRequest) -> HttpResponse:
    user = get_logged_in_user(request)
    page = Paginator(get_notifications(user.pk), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    # Rendered first, so that this visit still shows which ones are new.
    response = render(request, "account/notifications.html", {"page": page})
    mark_read(user.notifications.filter(pk__lte=page[0].pk if page else 0))
    return response
