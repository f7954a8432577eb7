"""Search and filter admin lists by player, using an index where there is one."""

from typing import Any

from django.contrib import admin
from django.db import connection
from django.db.models import Exists, Model, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.names import make_name_key

_HELP_TEXT = _("The start of a name, or an email address. Put * first to look inside names too.")
MAX_SORTED_ROWS = 5000

_KINDS = {
    "members": (_("Registered"), Q(is_guest=False, owner=None, is_deleted=False)),
    "bots": (_("Bots"), Q(owner__isnull=False, is_deleted=False)),
    "guests": (_("Guests"), Q(is_guest=True, is_deleted=False)),
    "banned": (_("Banned"), Q(is_active=False, is_deleted=False)),
    "muted": (_("Muted"), Q(muted_until__isnull=False)),
    "admins": (_("Admins"), Q(is_staff=True)),
    "deleted": (_("Deleted or expired"), Q(is_deleted=True)),
}


def find_players(text: str) -> QuerySet[User]:
    """Return the players whose name starts with the text, or else contains it, which is slower."""
    key = make_name_key(text.replace("\0", "").removeprefix("*"))
    if "@" in key:
        return User.objects.filter(Q(email__icontains=key) | Q(name_key__contains=key))
    # PostgreSQL has an index for LIKE, and SQLite only for a range.
    starting = User.objects.filter(name_key__startswith=key)
    if connection.vendor == "sqlite":
        starting = User.objects.filter(name_key__range=(key, f"{key}\U0010ffff"))
    if not text.startswith("*") and starting.exists():
        return starting
    return User.objects.filter(name_key__contains=key)


class PlayerSearchMixin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Searches by each row's `user`. Set any `search_fields`, or Django shows no search box."""

    search_help_text = _HELP_TEXT

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        if text := search_term.strip():
            queryset = self.filter_by_players(find_players(text), queryset)
        return queryset, False

    def filter_by_players(self, players: QuerySet[User], rows: QuerySet[Any]) -> QuerySet[Any]:
        if should_scan_in_list_order(players, self.model):
            return rows.filter(build_user_condition(players))
        return rows.filter(user__in=players)


def should_scan_in_list_order(players: QuerySet[User], model: type[Model]) -> bool:
    """Tell whether the players have so many rows that scanning the list beats sorting them.

    SQLite would fetch and sort them all, however many. PostgreSQL chooses well by itself.
    """
    rows = model._default_manager.filter(user__in=players).order_by()
    return connection.vendor == "sqlite" and rows[MAX_SORTED_ROWS:].exists()


def build_user_condition(players: QuerySet[User]) -> Exists:
    """Return a condition on a row's `user` that is tested row by row."""
    return Exists(players.filter(pk=OuterRef("user")))


class PlayerKindFilter(admin.SimpleListFilter):
    title = _("kind")
    parameter_name = "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [(name, label) for name, (label, _condition) in _KINDS.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> QuerySet[User]:
        kind = self.value()
        if kind == "muted":
            queryset = queryset.filter(muted_until__gt=timezone.now())
        return queryset.filter(_KINDS[kind][1] if kind in _KINDS else Q(is_deleted=False))
