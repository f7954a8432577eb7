"""The words and figures with which the pages explain a tournament's scoring."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.translation import gettext, ngettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from accounts.templatetags.account_tags import signed
from game.localization import describe_clock, name_house_rules
from tournaments.models import Tournament
from tournaments.scoring.score_card import Outcome, TieBreakKind

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


@dataclass(frozen=True, slots=True)
class TieBreakLabel:
    name: "StrOrPromise"
    short_name: "StrOrPromise"
    description: "StrOrPromise"


TIE_BREAKS: Mapping[TieBreakKind, TieBreakLabel] = {
    "buchholz": TieBreakLabel(
        _("Buchholz"),
        pgettext_lazy("tie-break", "Buch."),
        _(
            "The points of all your opponents, added up. A round that you did not play counts as "
            "an opponent with your own points."
        ),
    ),
    "sonneborn_berger": TieBreakLabel(
        _("Sonneborn-Berger"),
        pgettext_lazy("tie-break", "SB"),
        _(
            "The points of each opponent whom you beat, and half the points of each with whom you "
            "drew. A bye or a forfeit counts as a win over an opponent with your own points."
        ),
    ),
    "direct": TieBreakLabel(
        _("Head to head"),
        pgettext_lazy("tie-break", "H2H"),
        _("What you scored against the players who have the same points as you."),
    ),
    "total_score": TieBreakLabel(
        _("Total score"),
        pgettext_lazy("tie-break", "Total"),
        _("Your scores in all the deals, added up."),
    ),
}

OUTCOMES: Mapping[Outcome, "StrOrPromise"] = {
    "win": _("Won"),
    "draw": _("Drawn"),
    "loss": _("Lost"),
    "bye": _("Bye"),
    "forfeit_win": _("Won by forfeit"),
    "absent": _("Absent"),
    "missed": _("Not paired"),
    "void": _("Not counted"),
    "pending": _("In play"),
}

FORMAT_DESCRIPTIONS: Mapping[str, "StrOrPromise"] = {
    Tournament.Format.SWISS: _(
        "Everyone plays every round, against players with a like score. For any number of players."
    ),
    Tournament.Format.ROUND_ROBIN: _(
        "Everyone plays everyone else. For up to 16 players, and nobody can enter late."
    ),
    Tournament.Format.DUPLICATE: _(
        "Every table gets the same cards, and you are compared with those who held yours. "
        "Luck of the deal plays no part."
    ),
}

_FRACTIONS = {0: "", 0.25: "¼", 0.5: "½", 0.75: "¾"}


def format_points(value: float) -> str:
    """Return points as players write them, such as 2½."""
    whole, fraction = divmod(value, 1)
    return f"{int(whole) or ''}{_FRACTIONS[fraction]}" or "0"


def format_tie_break(kind: TieBreakKind, value: float) -> str:
    return signed(int(value)) if kind == "total_score" else format_points(value)


def describe_scoring(tournament: Tournament) -> str:
    if tournament.rules.is_board_game:
        return gettext("A win or a bye is worth 1, and a draw ½.")
    if tournament.is_duplicate:
        return gettext(
            "In each deal you get 2 match points for each other table where your seat scored less, "
            "and 1 for each tie. Your points are the percentage of the most that you could get."
        )
    return gettext(
        "In each round you get 2 for each player at your table whose total you beat, "
        "and 1 for each tie."
    )


def describe_terms(tournament: Tournament) -> list[str]:
    """Name the game, the format, its length, the house rules and the clock."""
    terms = [gettext(tournament.rules.title)] if tournament.title else []
    terms.append(tournament.get_format_display())
    # Until the start, a number that follows the field would only mislead.
    if tournament.round or tournament.requested_rounds:
        text = ngettext("%(count)d round", "%(count)d rounds", tournament.rounds)
        terms.append(text % {"count": tournament.rounds})
    if not tournament.rules.is_board_game:
        text = ngettext("%(count)d deal a round", "%(count)d deals a round", tournament.deals)
        terms.append(text % {"count": tournament.deals})
    clock = tournament.turn_seconds, tournament.total_seconds, tournament.increment_seconds
    return [*terms, name_house_rules(tournament.rules, tournament.options), describe_clock(*clock)]
