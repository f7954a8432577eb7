"""A tournament's overview as the templates show it. Nothing here makes a query."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _

from accounts.models import User
from accounts.templatetags.account_tags import signed
from tournaments.history import PlayerId, TableResult
from tournaments.models import PODIUM_PLACES, Participant, Tournament
from tournaments.overview import Overview, TableRow
from tournaments.pairing.rounds import count_possible_rounds
from tournaments.scoring.score_card import Outcome
from tournaments.scoring.standings import Standing
from tournaments.selectors import RoundProof, get_rounds_problem, list_round_proofs
from tournaments.web import labels

PLAYERS_SHOWN, TABLES_SHOWN = 50, 24
"""On the live page, which each change sends to every reader. Other pages show them all."""


@dataclass(frozen=True, slots=True)
class PlayerDisplay:
    participant: Participant
    standing: Standing
    score: str
    tiebreaks: list[tuple[str, bool]]
    """Each value, and whether it broke a tie with a neighbour."""
    url: str

    @property
    def user(self) -> User:
        return self.participant.user

    @property
    def place(self) -> int:
        return self.standing.place

    @property
    def outcome(self) -> Outcome | None:
        """What became of the latest round."""
        rounds = self.standing.card.rounds
        return rounds[-1].outcome if rounds else None

    @property
    def has_result(self) -> bool:
        return self.outcome not in (None, "missed", "pending")


@dataclass(frozen=True, slots=True)
class PodiumStep:
    place: int
    user: User
    score: str
    note: str
    """The tie-breaks that decided the place."""


@dataclass(frozen=True, slots=True)
class SeatDisplay:
    user: User | None
    """None for a computer."""
    colour: str
    score: str
    is_absent: bool
    is_best: bool


@dataclass(frozen=True, slots=True)
class TableDisplay:
    row: TableRow
    seats: list[SeatDisplay]
    status: str
    url: str

    @property
    def result(self) -> TableResult:
        return self.row.result


class TournamentDisplay:
    """Its texts are in the language that is active when each is first read."""

    def __init__(self, overview: Overview) -> None:
        self.overview = overview
        self.tournament = overview.tournament
        self._url = self.tournament.get_absolute_url()

    @cached_property
    def standings(self) -> list[PlayerDisplay]:
        standings = self.overview.standings
        below = [each.decided_by for each in standings[1:]]
        return [self._build_player(*pair) for pair in zip(standings, [*below, None], strict=False)]

    @cached_property
    def players(self) -> Mapping[PlayerId, PlayerDisplay]:
        return {row.participant.pk: row for row in self.standings}

    @cached_property
    def players_by_user(self) -> Mapping[int | None, PlayerDisplay]:
        return {row.participant.user_id: row for row in self.standings}

    @property
    def first_standings(self) -> list[PlayerDisplay]:
        return self.standings[:PLAYERS_SHOWN]

    @cached_property
    def podium(self) -> list[PodiumStep]:
        winners = (row for row in self.standings if row.place <= PODIUM_PLACES)
        return [self._build_step(row) for row in winners if row.participant.place]

    @cached_property
    def tables(self) -> list[TableDisplay]:
        return self.list_tables(self.tournament.round)

    @property
    def first_tables(self) -> list[TableDisplay]:
        return self.tables[:TABLES_SHOWN]

    @property
    def byes(self) -> list[PlayerDisplay]:
        return self.list_byes(self.tournament.round)

    @property
    def done_count(self) -> int:
        return sum(table.result.done for table in self.tables)

    @property
    def round_numbers(self) -> range:
        return range(1, self.tournament.round + 1)

    @property
    def deal_numbers(self) -> range:
        return self.list_deal_numbers(self.tournament.round)

    @property
    def proof(self) -> RoundProof | None:
        """The commitment to the cards of the duplicate round that is in play, or comes next."""
        return next((p for p in list_round_proofs(self.tournament) if p.secret is None), None)

    @property
    def tiebreaks(self) -> list[labels.TieBreakLabel]:
        cards = (each.card for each in self.overview.standings[:1])
        return [labels.TIE_BREAKS[each.kind] for card in cards for each in card.tiebreaks]

    @property
    def terms(self) -> list[str]:
        return labels.describe_terms(self.tournament)

    @property
    def scoring_help(self) -> str:
        return labels.describe_scoring(self.tournament)

    @property
    def spaced_code(self) -> str:
        code = self.tournament.code
        return f"{code[: len(code) // 2]} {code[len(code) // 2 :]}"

    @property
    def next(self) -> Tournament | None:
        """The tournament that runs this one again."""
        return getattr(self.tournament, "next", None)

    @property
    def size(self) -> str:
        """How crowded the television's lists are."""
        count = len(self.standings)
        return "small" if count <= 8 else "medium" if count <= 24 else "large"

    @property
    def lacks_players(self) -> bool:
        return not self.tournament.round and len(self.standings) < 2

    @property
    def rounds_problem(self) -> str | None:
        if self.lacks_players or self.tournament.round:
            return None
        return get_rounds_problem(self.tournament, self.tournament.rounds, len(self.standings))

    @property
    def possible_rounds(self) -> int:
        return count_possible_rounds(len(self.standings))

    def list_tables(self, number: int) -> list[TableDisplay]:
        return [self._build_table(row) for row in self._get_round(number) if not row.result.is_bye]

    def list_byes(self, number: int) -> list[PlayerDisplay]:
        byes = (row.result for row in self._get_round(number) if row.result.is_bye)
        return [self.players[player] for bye in byes for _seat, player in bye.list_people()]

    def list_deal_numbers(self, number: int) -> range:
        """Return the numbers of a duplicate round's deals, once they may be shown."""
        rows = self._get_round(number) if self.tournament.is_duplicate else ()
        return range(1, max((len(row.result.deals) for row in rows), default=0) + 1)

    def find_own_table(self, player: PlayerDisplay) -> TableRow | None:
        """Return the table at which the player should be now."""
        rounds = player.standing.card.rounds
        table = rounds[-1].table if rounds else None
        return self._get_round(table.round)[table.number - 1] if table and not table.done else None

    def get_user(self, player: PlayerId | None) -> User | None:
        return None if player is None else self.overview.participants[player].user

    def build_table_url(self, table: TableResult) -> str:
        # `reverse` would take most of the time that a large round takes to show.
        return f"{self._url}/rounds/{table.round}/tables/{table.number}"

    def _get_round(self, number: int) -> Sequence[TableRow]:
        return self.overview.rounds[number - 1] if number else ()

    def _build_player(self, standing: Standing, decides_below: str | None) -> PlayerDisplay:
        card, decisive = standing.card, (standing.decided_by, decides_below)
        tiebreaks = [
            (labels.format_tie_break(each.kind, each.value), each.kind in decisive)
            for each in card.tiebreaks
        ]
        is_percentage = self.tournament.is_duplicate
        return PlayerDisplay(
            self.overview.participants[card.player],
            standing,
            f"{card.points:.1f}%" if is_percentage else labels.format_points(card.points),
            tiebreaks,
            f"{self._url}/players/{card.player}",
        )

    def _build_step(self, row: PlayerDisplay) -> PodiumStep:
        score = row.score
        if not self.tournament.is_duplicate:
            score = _("%(points)s pt") % {"points": score}
        named = zip(self.tiebreaks, row.tiebreaks, strict=True)
        notes = (f"{label.short_name} {value}" for label, (value, decided) in named if decided)
        return PodiumStep(row.place, row.user, score, " · ".join(notes))

    def _build_table(self, row: TableRow) -> TableDisplay:
        result, is_board_game = row.result, self.tournament.rules.is_board_game
        scores = self._list_scores(result)
        format_score = labels.format_points if is_board_game else lambda score: signed(int(score))
        seats = [
            SeatDisplay(
                self.get_user(player),
                (_("Black"), _("White"))[seat] if is_board_game else "",
                format_score(scores[seat]) if scores else "",
                seat in result.absent,
                bool(scores) and scores[seat] == max(scores) > min(scores),
            )
            for seat, player in enumerate(result.players)
        ]
        return TableDisplay(row, seats, _describe_status(row), self.build_table_url(result))

    def _list_scores(self, result: TableResult) -> Sequence[float]:
        """Return a board game's points or a card table's totals, if they are known and public."""
        # In duplicate, a finished table's totals would hint at the cards.
        if not result.done or self.tournament.is_round_sealed(result.round):
            return ()
        if not self.tournament.rules.is_board_game:
            return result.scores or ()
        cards = (self.players[player].standing.card for _seat, player in result.list_people())
        return [card.rounds[result.round - 1].points for card in cards]


def _describe_status(row: TableRow) -> str:
    if not row.result.done:
        return _("In play")
    if row.is_corrected:
        return _("Corrected")
    return ""
