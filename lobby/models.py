from django.db import models


class Queue(models.Model):
    """Locked while someone is seated by quick match, so that two who come at once meet."""

    game = models.CharField(max_length=20, primary_key=True)

    def __str__(self) -> str:
        return self.game
