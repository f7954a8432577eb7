"""A tournament's rows. Standings are not stored: `tournaments.scoring` works them out."""

import hmac
import secrets

from django.db import models
from django.db.models import CASCADE, PROTECT, SET_NULL, Index, Q, UniqueConstraint
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from game.models import Table
from game.rules import GAMES
from game.rules.interface import AnyRules
from tournaments.history import TableResult

CODE_DIGITS = 8
"""Two more than a table's, so that a typed code tells which it is."""
PODIUM_PLACES = 3
IS_UNFINISHED = ~Q(phase="finished")


def generate_code() -> str:
    return f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}"


def generate_seed() -> str:
    return secrets.token_hex(32)


class Tournament(models.Model):
    """A tournament's settings and progress. Whatever changes a tournament locks this row first."""

    class Format(models.TextChoices):
        SWISS = "swiss", _("Swiss")
        ROUND_ROBIN = "round_robin", _("Round robin")
        DUPLICATE = "duplicate", _("Duplicate")

    class Phase(models.TextChoices):
        OPEN = "open", _("Open for entry")
        PLAYING = "playing", _("Round in play")
        BREAK = "break", _("Between rounds")
        FINISHED = "finished", _("Finished")

    class Ending(models.TextChoices):
        """Why a tournament did not play all its rounds."""

        NO_PAIRING = "no_pairing", _("Ended early: no pairing is left that keeps the rules.")
        TOO_FEW = "too_few", _("Ended early: fewer than two players are left.")
        ENDED = "ended", _("Ended early by the organiser.")
        CANCELLED = "cancelled", _("Cancelled.")
        IDLE = "idle", _("Closed, as nothing had happened for a long time.")

    code = models.CharField(_("code"), max_length=CODE_DIGITS, unique=True, default=generate_code)
    organiser = models.ForeignKey(
        User, PROTECT, related_name="tournaments_organised", verbose_name=_("organiser")
    )
    title = models.CharField(_("title"), max_length=40, blank=True)
    game = models.CharField(_("game"), max_length=20)
    format = models.CharField(_("format"), max_length=12, choices=Format)
    options = models.JSONField(default=dict)
    turn_seconds = models.PositiveIntegerField(default=0)
    total_seconds = models.PositiveIntegerField(default=0)
    increment_seconds = models.PositiveIntegerField(default=0)
    rated = models.BooleanField(default=True)
    public = models.BooleanField(_("public"), default=True)
    deals = models.PositiveSmallIntegerField(default=1, help_text="Matches a table, each round.")
    requested_rounds = models.PositiveSmallIntegerField(null=True, help_text="Null: by the field.")
    break_seconds = models.PositiveIntegerField(null=True, help_text="Null: started by hand.")
    first_reward = models.PositiveIntegerField(_("points for first place"), default=0)
    second_reward = models.PositiveIntegerField(_("points for second place"), default=0)
    third_reward = models.PositiveIntegerField(_("points for third place"), default=0)
    previous = models.OneToOneField(
        "self", SET_NULL, null=True, related_name="next", help_text="The one that this runs again."
    )
    club = models.CharField(
        max_length=20, blank=True, db_index=True, help_text="The code of the club that it is for."
    )
    starts_at = models.DateTimeField(null=True, help_text="When its first round starts by itself.")
    weekly = models.BooleanField(default=False, help_text="Its club has yet to open the next one.")

    phase = models.CharField(_("phase"), max_length=10, choices=Phase, default=Phase.OPEN)
    round = models.PositiveSmallIntegerField(_("round"), default=0, help_text="The last started.")
    rounds = models.PositiveSmallIntegerField(
        _("rounds"), default=1, help_text="Follows the field until the first round starts."
    )
    paused = models.BooleanField(default=False)
    next_round_at = models.DateTimeField(null=True, help_text="When it starts by itself.")
    ending = models.CharField(
        max_length=10, choices=Ending, blank=True, help_text="Set in a round: it is the last."
    )
    seed = models.CharField(
        max_length=64, default=generate_seed, help_text="The deals follow from it. Never show it."
    )
    version = models.PositiveIntegerField(default=0, help_text="Rises with all changes but chat.")
    chat_version = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(_("opened"), default=timezone.now)
    changed_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = _("tournament")
        verbose_name_plural = _("tournaments")
        indexes = [Index(fields=["phase"])]

    def __str__(self) -> str:
        default = gettext("%(game)s tournament") % {"game": gettext(self.rules.title)}
        return self.title or default

    def get_absolute_url(self) -> str:
        return reverse("tournament", args=[self.code])

    @property
    def rules(self) -> AnyRules:
        return GAMES[self.game]

    @property
    def seats(self) -> int:
        return self.rules.seats(self.options)

    @property
    def is_duplicate(self) -> bool:
        return self.format == self.Format.DUPLICATE

    @property
    def is_finished(self) -> bool:
        return self.phase == self.Phase.FINISHED

    @property
    def is_cancelled(self) -> bool:
        return self.ending == self.Ending.CANCELLED

    @property
    def rounds_played(self) -> int:
        return self.round - (self.phase == self.Phase.PLAYING)

    @property
    def takes_entries(self) -> bool:
        """Whether a new player may enter. One who withdrew may return until the end."""
        if self.phase == self.Phase.OPEN:
            return True
        is_early = 2 * self.rounds_played < self.rounds and self.round < self.rounds
        return is_early and not self.ending and self.format != self.Format.ROUND_ROBIN

    @property
    def is_chat_closed(self) -> bool:
        return self.is_duplicate and self.phase == self.Phase.PLAYING

    @property
    def rewards(self) -> dict[int, int]:
        """The points for each place."""
        return {1: self.first_reward, 2: self.second_reward, 3: self.third_reward}

    def derive_secret(self, number: int) -> str:
        """Return the secret of a duplicate round's deals. It tells nothing of another round's."""
        return hmac.new(self.seed.encode(), str(number).encode(), "sha256").hexdigest()

    def is_round_sealed(self, number: int) -> bool:
        """Tell whether a round's deals must stay hidden, as some table has yet to play them."""
        return self.is_duplicate and number > self.rounds_played


class Participant(models.Model):
    class Status(models.TextChoices):
        ACTIVE = "active", _("Entered")
        WITHDRAWN = "withdrawn", _("Withdrew")
        ABSENT = "absent", _("Missed two rounds")
        REMOVED = "removed", _("Removed")
        BARRED = "barred", _("Removed before the start")

    REMOVALS = (Status.REMOVED, Status.BARRED)

    tournament = models.ForeignKey(
        Tournament,
        CASCADE,
        related_name="participants",
        db_index=False,
        verbose_name=_("tournament"),
    )
    user = models.ForeignKey(User, PROTECT, related_name="participations", verbose_name=_("player"))
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.ACTIVE)
    rating = models.IntegerField(_("Rating"), default=0, help_text="On entry, for pairing.")
    place = models.PositiveSmallIntegerField(_("place"), null=True, help_text="Once finished.")
    reward = models.PositiveIntegerField(_("reward"), default=0, help_text="The points paid.")
    entered_at = models.DateTimeField(_("time"), default=timezone.now)

    class Meta:
        verbose_name = _("tournament player")
        verbose_name_plural = _("tournament players")
        constraints = [UniqueConstraint(fields=["tournament", "user"], name="one_entry_a_user")]

    def __str__(self) -> str:
        return str(self.user)

    @property
    def is_active(self) -> bool:
        return self.status == self.Status.ACTIVE

    @property
    def is_removed(self) -> bool:
        return self.status in self.REMOVALS


class Pairing(models.Model):
    """One table of a round, and its result. A bye has one player and no table."""

    tournament = models.ForeignKey(Tournament, CASCADE, related_name="pairings", db_index=False)
    round = models.PositiveSmallIntegerField()
    number = models.PositiveSmallIntegerField(help_text="From 1, the leaders first.")
    players = models.JSONField(help_text="Participants' ids by seat; null for a computer.")
    table = models.OneToOneField(
        Table, PROTECT, null=True, related_name="+", help_text="Null if nothing is to be played."
    )
    done = models.BooleanField(default=False)
    matches = models.JSONField(default=list, help_text="The id of each finished deal's match.")
    deal_scores = models.JSONField(default=list, help_text="Each one's scores; null if voided.")
    absent = models.JSONField(default=list, help_text="The seats whose players did not come.")
    corrected_scores = models.JSONField(null=True, help_text="Totals set by the organiser.")
    corrected_deals = models.JSONField(default=dict, help_text="In duplicate: scores by deal.")

    class Meta:
        indexes = [Index(fields=["tournament"], condition=Q(done=False), name="pairings_in_play")]
        constraints = [
            UniqueConstraint(fields=["tournament", "round", "number"], name="one_pairing_a_number")
        ]

    def __str__(self) -> str:
        return f"{self.tournament_id}:{self.round}:{self.number}"

    @property
    def is_corrected(self) -> bool:
        return self.corrected_scores is not None or bool(self.corrected_deals)

    def to_result(self) -> TableResult:
        """Return the table's result, with the organiser's corrections applied."""
        stored = (self.corrected_deals.get(str(n), s) for n, s in enumerate(self.deal_scores))
        deals = tuple(scores and tuple(scores) for scores in stored)
        totals = self.corrected_scores or map(sum, zip(*filter(None, deals), strict=True))
        scores = (tuple(totals) or None) if self.done else None
        # A board game that was given a result counts as played, whoever was absent.
        is_played = self.corrected_scores and not self.deal_scores
        players, absent = tuple(self.players), frozenset(() if is_played else self.absent)
        return TableResult(self.round, self.number, players, self.done, scores, deals, absent)


class Notice(models.Model):
    """Something that the organiser or an admin did, with a reason that all can read."""

    class Kind(models.TextChoices):
        REMOVED = "removed", _("Player removed")
        CORRECTED = "corrected", _("Result corrected")
        TABLE_ENDED = "table_ended", _("Table ended")
        ENDED = "ended", _("Tournament ended")
        CANCELLED = "cancelled", _("Tournament cancelled")

    tournament = models.ForeignKey(Tournament, CASCADE, related_name="notices")
    kind = models.CharField(max_length=12, choices=Kind)
    author = models.ForeignKey(User, PROTECT, related_name="+")
    participant = models.ForeignKey(Participant, CASCADE, null=True, related_name="+")
    pairing = models.ForeignKey(Pairing, CASCADE, null=True, related_name="+")
    reason = models.CharField(_("reason"), max_length=200, blank=True)
    created_at = models.DateTimeField(_("time"), default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.get_kind_display()


class ChatLine(models.Model):
    tournament = models.ForeignKey(
        Tournament, CASCADE, related_name="chat", verbose_name=_("tournament")
    )
    user = models.ForeignKey(User, CASCADE, related_name="+", verbose_name=_("player"))
    text = models.TextField(_("line"))
    reported_by = models.ManyToManyField(User, related_name="+", verbose_name=_("reported by"))
    created_at = models.DateTimeField(_("time"), default=timezone.now)

    class Meta:
        verbose_name = _("line of tournament chat")
        verbose_name_plural = _("tournament chat")

    def __str__(self) -> str:
        return self.text
