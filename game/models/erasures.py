"""The rows that track the removal of a deleted player's name from the tables' logs."""

from django.db import models
from django.utils import timezone

from accounts.models import User
from game.models.tables import Table


class TableVisitor(models.Model):
    """A user who opened, sat at or watched a table, and whom its log may therefore name."""

    table = models.ForeignKey(Table, models.CASCADE, related_name="visitors", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "table"], name="one_visitor_row")]

    def __str__(self) -> str:
        return f"{self.table_id}:{self.user_id}"


class PendingErasure(models.Model):
    """A deleted account whose names are still to be removed. The row is deleted last."""

    user = models.OneToOneField(User, models.CASCADE, related_name="+")
    names = models.JSONField(default=list, help_text="Those found so far.")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(self.user_id)
