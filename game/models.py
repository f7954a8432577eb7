"""The game's models. A table's `Event` rows are the source of truth for its state.

Its other rows are derived from them, and written in the same transaction.
"""

from typing import NotRequired, TypedDict

from django.db import models
from django.db.models import CASCADE, PROTECT, Index, Q, UniqueConstraint
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.rating_formula import PROVISIONAL_MATCHES, Estimate
from game.bots.move_request import Level
from game.bots.ratings import Opposition, PracticeRating
from game.rules import GAMES
from game.tables.kind_policy import SPECIAL_KINDS, TablePolicy, get_policy
from game.tables.state import is_lock_in_force

IS_OPEN = ~Q(phase="closed")
_IS_NOT_QUICK = Q(**{f"terms__{k.flag}": False for k in SPECIAL_KINDS if k.fills_from_queue})
IS_LISTED = Q(public=True) & (Q(phase="playing") | _IS_NOT_QUICK)
"""The tables that the lobby may show. Those that quick match fills appear only during a match."""
IS_WIN = Q(score__gt=0, left=False)
"""The results that lengthen a streak."""
_IS_RATED = Q(rating__isnull=False)
_MATCHES_BEFORE_SUGGESTING = 3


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
        User, PROTECT, null=True, related_name="tables_kept", help_text="The last to hold the role."
    )
    game = models.CharField(max_length=20)
    public = models.BooleanField(_("public"))
    terms = models.JSONField()
    seq = models.PositiveIntegerField(help_text="The last event. Raising it claims the table.")
    phase = models.CharField(max_length=10)
    seats = models.JSONField()
    series = models.JSONField(null=True, help_text="How far a tournament's table has come.")
    due_at = models.FloatField(null=True, db_index=True, help_text="On the site's clock.")
    players = models.ManyToManyField(User, related_name="seated_at")
    created_at = models.DateTimeField(_("opened"), default=timezone.now)

    class Meta:
        verbose_name = _("table")
        verbose_name_plural = _("live tables")
        indexes = [Index(fields=["id"], condition=IS_OPEN, name="open_tables")]
        constraints = [
            UniqueConstraint(fields=["code"], condition=IS_OPEN, name="one_open_table_a_code")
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

    table = models.ForeignKey(Table, CASCADE, related_name="events", db_index=False)
    seq = models.PositiveIntegerField()
    at = models.FloatField()
    data = models.TextField()

    class Meta:
        constraints = [UniqueConstraint(fields=["table", "seq"], name="one_event_a_seq")]

    def __str__(self) -> str:
        return f"{self.table_id}:{self.seq}"


class Snapshot(models.Model):
    """A cached state of an open table. It may hold hidden cards, so never show it."""

    table = models.OneToOneField(Table, CASCADE, primary_key=True, related_name="+")
    seq = models.PositiveIntegerField(help_text="The last event that it includes.")
    at = models.FloatField(help_text="That event's time.")
    code_hash = models.CharField(max_length=64, help_text="Of the source that made it.")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"{self.table_id}:{self.seq}"


class TableVisitor(models.Model):
    """A user who opened, sat at or watched a table, and whom its log may therefore name."""

    table = models.ForeignKey(Table, CASCADE, related_name="visitors", db_index=False)
    user = models.ForeignKey(User, CASCADE, related_name="+", db_index=False)

    class Meta:
        constraints = [UniqueConstraint(fields=["user", "table"], name="one_visitor_row")]

    def __str__(self) -> str:
        return f"{self.table_id}:{self.user_id}"


class PendingErasure(models.Model):
    """A deleted account whose names are still to be removed. The row is deleted last."""

    user = models.OneToOneField(User, CASCADE, related_name="+")
    names = models.JSONField(default=list, help_text="Those found so far.")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(self.user_id)


class Match(models.Model):
    class Unranked(models.TextChoices):
        """Why a match is not on the leaderboards."""

        COMPANY = "company", _("Not rated: a guest or a computer played.")
        CASUAL = "casual", _("Not rated: a casual table.")
        REPEATED = "repeated", _("Not rated: too many recent wins over the same opponent.")
        VOIDED = "voided", _("Match voided by an admin")

    id = models.UUIDField(primary_key=True)
    table = models.ForeignKey(Table, PROTECT, related_name="matches")
    game = models.CharField(max_length=20)
    record = models.JSONField(null=True)
    sealed = models.BooleanField(default=True, help_text="The record's secret is still in use.")
    started_at = models.DateTimeField(_("time"), default=timezone.now)
    ended_at = models.DateTimeField(null=True, db_index=True)
    stake = models.PositiveSmallIntegerField(_("Stake"), default=0)
    unranked = models.CharField(max_length=10, choices=Unranked, blank=True)
    weight = models.PositiveSmallIntegerField(
        default=100, help_text="How much it counts if rated, in per cent. Fixed as it starts."
    )
    receipt = models.JSONField(null=True, help_text="Where and how it was counted.")
    rewards = models.JSONField(null=True, help_text="What a win could earn as it ended.")

    class Meta:
        verbose_name = _("match")
        verbose_name_plural = _("matches")
        indexes = [
            Index(fields=["-started_at", "-id"]),
            Index(fields=["table"], condition=Q(sealed=True), name="sealed_matches"),
        ]

    def __str__(self) -> str:
        return f"{self.title} {timezone.localtime(self.started_at):%Y-%m-%d %H:%M}"

    @property
    def title(self) -> str:
        return gettext(GAMES[self.game].title)

    @property
    def is_counted(self) -> bool:
        """Whether the match counts on the leaderboards."""
        return self.receipt is not None and not self.unranked


class Result(models.Model):
    """One seat's result in a finished match. A computer's has no user."""

    RATING_FIELDS = ("rating", "rating_change", "mu", "sigma", "rated_matches")

    match = models.ForeignKey(Match, CASCADE, related_name="results", db_index=False)
    seat = models.PositiveSmallIntegerField()
    user = models.ForeignKey(User, PROTECT, null=True, related_name="results", db_index=False)
    name = models.TextField(help_text="A computer's. Pages show a user's present name.")
    score = models.BigIntegerField(_("score"))
    game = models.CharField(max_length=20, default="")
    rating = models.IntegerField(_("Rating"), null=True)
    rating_change = models.IntegerField(null=True)
    mu = models.FloatField(null=True)
    sigma = models.FloatField(null=True)
    rated_matches = models.PositiveIntegerField(null=True, help_text="This one included.")
    left = models.BooleanField(default=False, help_text="The computer finished the hand.")
    voided = models.BooleanField(_("voided"), default=False)
    public = models.BooleanField(default=False, help_text="As its table.")
    team_size = models.PositiveSmallIntegerField(default=0, help_text="0 in a game without teams.")
    level = models.CharField(max_length=10, blank=True, help_text="A computer's, if known.")

    class Meta:
        verbose_name = _("result")
        verbose_name_plural = _("results")
        indexes = [
            Index(fields=["user", "-id"]),
            Index(fields=["game", "id"], condition=_IS_RATED, name="rated_by_game"),
            Index(fields=["user", "game", "id"], condition=_IS_RATED, name="rated_by_user"),
        ]
        constraints = [UniqueConstraint(fields=["match", "seat"], name="one_result_a_seat")]

    def __str__(self) -> str:
        return f"{self.name} {self.score:+}"

    @property
    def points(self) -> int:
        return self.score * self.match.stake

    @property
    def is_win(self) -> bool:
        return self.score > 0 and not self.left

    @property
    def is_provisional(self) -> bool:
        return self.rated_matches is not None and self.rated_matches < PROVISIONAL_MATCHES

    @property
    def estimate(self) -> Estimate:
        """The player's skill estimate after this rated match."""
        assert self.mu is not None
        assert self.sigma is not None
        return Estimate(self.mu, self.sigma, self.rated_matches or 0)

    @property
    def rating_field_values(self) -> list[float | None]:
        return [getattr(self, name) for name in self.RATING_FIELDS]

    def set_rating(self, before: Estimate, after: Estimate) -> None:
        self.rating, self.rating_change = after.rating, after.rating - before.rating
        self.mu, self.sigma, self.rated_matches = after.mu, after.sigma, after.matches

    def clear_rating(self) -> None:
        for name in self.RATING_FIELDS:
            setattr(self, name, None)


class PracticeResult(models.Model):
    """What a match alone against computers did to a person's practice rating at its game."""

    class Exemption(models.TextChoices):
        ASSISTED = "assisted", _("Practice rating unchanged: a hint, take-back or auto-play.")
        STAND_IN = "stand_in", _("Practice rating unchanged: the computer used basic play.")
        UNFINISHED = "unfinished", _("Practice rating unchanged: the match was not finished.")
        VOIDED = "voided", _("Match voided by an admin")

    match = models.OneToOneField(Match, CASCADE, related_name="+", verbose_name=_("match"))
    user = models.ForeignKey(User, CASCADE, related_name="practice_results", db_index=False)
    game = models.CharField(max_length=20)
    exemption = models.CharField(max_length=10, choices=Exemption, blank=True)
    outcome = models.FloatField(default=0, help_text="1 for a win, and 0.5 for a draw.")
    opposition = models.FloatField(default=0, help_text="The rating that would win half the time.")
    influence = models.FloatField(default=1, help_text="The player's share of their side.")
    value = models.FloatField(null=True, help_text="The rating after the match, if it counted.")
    change = models.IntegerField(null=True)
    matches = models.PositiveIntegerField(null=True, help_text="Those counted, this one included.")

    class Meta:
        verbose_name = _("practice result")
        verbose_name_plural = _("practice results")
        indexes = [Index(fields=["user", "game", "exemption", "id"], name="practice_by_user")]

    def __str__(self) -> str:
        return f"{self.user_id} {self.game} {self.rating}"

    @property
    def rating(self) -> int | None:
        return None if self.value is None else round(self.value)

    @property
    def is_provisional(self) -> bool:
        return self.matches is not None and self.matches < PROVISIONAL_MATCHES

    @property
    def suggested_level(self) -> Level | None:
        is_known = (self.matches or 0) >= _MATCHES_BEFORE_SUGGESTING
        return self.practice_rating.nearest_level if is_known else None

    @property
    def practice_rating(self) -> PracticeRating:
        assert self.value is not None
        return PracticeRating(self.game, self.value, self.matches or 0)

    def rate_from(self, before: PracticeRating) -> PracticeRating:
        """Set the rating that this result makes of an earlier one, and return it."""
        after = before.after_match(Opposition(self.opposition, self.influence), self.outcome)
        self.value, self.matches = after.value, after.matches
        self.change = round(after.value) - round(before.value)
        return after


class RatingRecount(models.Model):
    """A game's ratings that are to be recounted after a void. Deleted when that is done."""

    game = models.CharField(max_length=20, primary_key=True)
    after = models.BigIntegerField(help_text="The results up to this id are right.")
    resume_at = models.FloatField(default=0, help_text="In seconds since the epoch.")

    def __str__(self) -> str:
        return f"{self.game} after {self.after}"


class RewardRecount(models.Model):
    """A user's rewards that are to be recounted after a void. Deleted when that is done."""

    user = models.OneToOneField(User, CASCADE, primary_key=True, related_name="+")
    after = models.BigIntegerField(help_text="The results up to this id are right.")

    def __str__(self) -> str:
        return f"{self.user_id} after {self.after}"


class ChatReport(models.Model):
    table = models.ForeignKey(Table, CASCADE, related_name="+", db_index=False)
    seq = models.PositiveIntegerField()
    reporter = models.ForeignKey(User, CASCADE, related_name="+", verbose_name=_("reported by"))
    speaker = models.ForeignKey(User, CASCADE, related_name="+", verbose_name=_("player"))
    text = models.TextField(_("line"))
    context = models.TextField(_("the lines before it"))
    handled = models.BooleanField(_("dealt with"), default=False)
    created_at = models.DateTimeField(_("time"), default=timezone.now)

    class Meta:
        verbose_name = _("chat report")
        verbose_name_plural = _("chat reports")
        indexes = [Index(fields=["handled", "-id"])]
        constraints = [
            UniqueConstraint(fields=["table", "seq", "reporter"], name="one_report_a_line")
        ]

    def __str__(self) -> str:
        return f"{self.speaker}: {self.text}"


class Connection(models.Model):
    """An open socket. It is dead once its worker's lease has expired."""

    id = models.CharField(max_length=32, primary_key=True)
    table = models.ForeignKey(Table, CASCADE, related_name="connections")
    user = models.ForeignKey(User, CASCADE, related_name="+")
    worker = models.CharField(max_length=32, db_index=True)

    def __str__(self) -> str:
        return self.id


class Worker(models.Model):
    """A server process's lease, which it renews with every heartbeat."""

    id = models.CharField(max_length=32, primary_key=True)
    seen_at = models.FloatField(help_text="On the site's clock.")

    def __str__(self) -> str:
        return self.id


class Pulse(models.Model):
    """The site's clock, in a single row: the time of the last heartbeat, and the seconds lost."""

    beat_at = models.FloatField()
    lost = models.FloatField(default=0)
    outage_at = models.FloatField(null=True, help_text="When the site's clock last stopped.")

    def __str__(self) -> str:
        return f"{self.beat_at - self.lost:.3f}"
