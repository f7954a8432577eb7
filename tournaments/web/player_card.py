"""One player's rounds in a tournament, and how each of their tie-breaks adds up."""

from dataclasses import dataclass
from itertools import pairwise

from django.utils.translation import gettext as _

from accounts.models import User
from accounts.templatetags.account_tags import display_name, signed
from tournaments.scoring.score_card import RoundScore, Term, TieBreakKind
from tournaments.web import labels
from tournaments.web.display import PlayerDisplay, TournamentDisplay


@dataclass(frozen=True, slots=True)
class RoundLine:
    outcome: str
    others: list[User | None]
    points: str
    url: str | None


@dataclass(frozen=True, slots=True)
class TieBreakSum:
    label: labels.TieBreakLabel
    value: str
    terms: list[tuple[int, str, str]]
    """Each one's round, source and value."""


def list_rounds(display: TournamentDisplay, player: PlayerDisplay) -> list[RoundLine]:
    return [_describe_round(display, score) for score in player.standing.card.rounds]


def list_tie_breaks(display: TournamentDisplay, player: PlayerDisplay) -> list[TieBreakSum]:
    return [
        TieBreakSum(
            labels.TIE_BREAKS[each.kind],
            labels.format_tie_break(each.kind, each.value),
            [_describe_term(display, each.kind, term) for term in each.terms],
        )
        for each in player.standing.card.tiebreaks
    ]


def explain_ties(display: TournamentDisplay, player: PlayerDisplay) -> list[str]:
    """Say what parts the player from each neighbour in the standings who has the same points."""
    message = _(
        "%(first)s and %(second)s have the same points. "
        "%(first)s is ahead on %(tiebreak)s: %(more)s against %(less)s."
    )
    sentences = []
    for above, below in pairwise(display.standings):
        if (kind := below.standing.decided_by) and (player is above or player is below):
            index = [each.kind for each in below.standing.card.tiebreaks].index(kind)
            values = {
                "first": display_name(above.user),
                "second": display_name(below.user),
                "tiebreak": labels.TIE_BREAKS[kind].name,
                "more": above.tiebreaks[index][0],
                "less": below.tiebreaks[index][0],
            }
            sentences.append(message % values)
    return sentences


def _describe_round(display: TournamentDisplay, score: RoundScore) -> RoundLine:
    outcome = signed(score.score) if score.outcome == "played" else labels.OUTCOMES[score.outcome]
    points = "" if score.outcome == "pending" else labels.format_points(score.points)
    if score.maximum:
        points += f" / {score.maximum}"
    if (table := score.table) is None or table.is_bye:
        return RoundLine(str(outcome), [], points, None)
    others = [display.get_user(p) for seat, p in enumerate(table.players) if seat != score.seat]
    return RoundLine(str(outcome), others, points, display.build_table_url(table))


def _describe_term(
    display: TournamentDisplay, kind: TieBreakKind, term: Term
) -> tuple[int, str, str]:
    if term.opponent is not None:
        source = display_name(display.get_user(term.opponent))
    else:
        source = "" if kind == "total_score" else _("not played")
    return term.round, source, labels.format_tie_break(kind, term.value)
