"""Admin pages of friendships and push subscriptions."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.admin.actions import ReasonForm, action_with_reason
from accounts.admin.base import ReadOnlyAdmin
from accounts.admin.search import PlayerSearchMixin
from friends import services
from friends.models import Friendship, PushSubscription


@action_with_reason(_("End the friendship or request"))
def end_friendships(model_admin: Any, request: HttpRequest, form: ReasonForm) -> list[Friendship]:
    for row in form.rows:
        services.remove_friend(row.user, row.friend)
    return form.rows


@action_with_reason(_("Stop pushing to this browser"))
def end_subscriptions(
    model_admin: Any, request: HttpRequest, form: ReasonForm
) -> list[PushSubscription]:
    PushSubscription.objects.filter(pk__in=[row.pk for row in form.rows]).delete()
    return form.rows


@admin.register(Friendship)
class FriendshipAdmin(PlayerSearchMixin, ReadOnlyAdmin):
    list_display = ["user", "friend", "created_at", "accepted_at"]
    fields = ["user", "friend", "created_at", "accepted_at"]
    list_select_related = ["user", "friend"]
    search_fields = ["user__username"]
    ordering = ["-id"]
    actions = [end_friendships]


@admin.register(PushSubscription)
class PushSubscriptionAdmin(PlayerSearchMixin, ReadOnlyAdmin):
    list_display = ["user", "service", "language", "created_at"]
    fields = ["user", "service", "language", "created_at"]
    list_select_related = ["user"]
    search_fields = ["user__username"]
    ordering = ["-id"]
    actions = [end_subscriptions]

    @admin.display(description=_("push service"))
    def service(self, subscription: PushSubscription) -> str:
        return subscription.service
