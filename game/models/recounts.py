"""The queue of recounts after a void. A row is deleted when its recount is done."""

from django.db import models

from accounts.models import User


class RatingRecount(models.Model):
    game = models.CharField(max_length=20, primary_key=True)
    after = models.BigIntegerField(help_text="The results up to this id are right.")
    resume_at = models.FloatField(default=0, help_text="In seconds since the epoch.")

    def __str__(self) -> str:
        return f"{self.game} after {self.after}"


class RewardRecount(models.Model):
    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    after = models.BigIntegerField(help_text="The results up to this id are right.")

    def __str__(self) -> str:
        return f"{self.user_id} after {self.after}"
