"""Tables and their logs of events."""

from typing import NotRequired, TypedDict

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from game.tables.policy import SPECIAL_KINDS, TablePolicy, get_policy
from game.tables.state import is_lock_in_force

IS_OPEN = ~models.Q(phase="closed")
IS_LISTED = models.Q(public=True) & (
    models.Q(phase="playing")
    | models.Q(**{f"terms__{kind.flag}": False for kind in SPECIAL_KINDS if kind.fills_from_queue})
)
"""The tables that the lobby may show. Those that quick match fills appear only during a match."""


class ListedSeat(TypedDict):
    """A seat in `Table.seats`. `bot` marks a computer, and `program` a bot account."""

    name: str
    avatar: str | None
    bot: bool
    program: NotRequired[bool]


class Table(models.Model):
    """A table's summary for queries. Its full state is a `TableState`, built from its events."""

    code = models.CharField(_("code"), max_length=6)
    creator = models.ForeignKey(
        User, models.PROTECT, related_name="tables_kept", help_text="The last to hold the role."
    )
    game = models.CharField(max_length=20)
    public = models.BooleanField(_("public"))
    terms = models.JSONField()
    seq = models.PositiveIntegerField(help_text="The last event. Raising it claims the table.")
    phase = models.CharField(max_length=10)
    seats = models.JSONField()
    due_at = models.FloatField(null=True, db_index=True, help_text="On the site's clock.")
    players = models.ManyToManyField(User, related_name="seated_at")
    created_at = models.DateTimeField(_("opened"), default=timezone.now)

    class Meta:
        verbose_name = _("table")
        verbose_name_plural = _("live tables")
        indexes = [models.Index(fields=["id"], condition=IS_OPEN, name="open_tables")]
        constraints = [
            models.UniqueConstraint(
                fields=["code"], condition=IS_OPEN, name="one_open_table_a_code"
            )
        ]

    def __str__(self) -> str:
        return self.code

    @property
    def policy(self) -> TablePolicy:
        return get_policy(self.terms.get)

    @property
    def is_closed_to_newcomers(self) -> bool:
        return is_lock_in_force(self.terms.get("locked", False), self.phase)


class Event(models.Model):
    """One event of a table's log. It may hold hidden cards, so never show it, even to an admin."""

    table = models.ForeignKey(Table, models.CASCADE, related_name="events", db_index=False)
    seq = models.PositiveIntegerField()
    at = models.FloatField()
    data = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["table", "seq"], name="one_event_a_seq")]

    def __str__(self) -> str:
        return f"{self.table_id}:{self.seq}"
