"""The kinds of table, and what each allows. Code asks a table's policy, not which kind it is."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from game.rules.refusal import gettext_noop


@dataclass(frozen=True, slots=True)
class TablePolicy:
    flag: str
    """The field of `Terms` that is true at tables of this kind."""
    can_be_rated: bool = True
    unrated_label: str = gettext_noop("Not rated: a casual table")
    is_paid: bool = True
    """Whether matches have results, and move points: stakes, rewards and penalties."""
    has_stake: bool = True
    can_be_listed: bool = True
    fills_from_queue: bool = False
    """Quick match fills the free seats. So the table is listed only during a match, idle players
    soon lose their seats, and any player may add a computer."""
    seats_bot_accounts: bool = True
    applies_all_blocks: bool = False
    """Whether every player's blocks keep people out, and not only the creator's."""
    shares_screen: bool = False
    """One user holds both seats, so no computer can join and offers need no answer."""
    holds_seats: bool = False
    """The seats were given out when the table opened, and stay so. Nobody is its creator."""
    has_hints: bool = True

    @property
    def has_practice_rating(self) -> bool:
        """Whether a match alone against computers can move the practice rating."""
        return self.is_paid and not self.holds_seats

    def allows_hints(self, is_rated_match: bool) -> bool:
        """Tell whether a match has hints and take-backs."""
        return self.has_hints and not (self.can_be_rated and is_rated_match)


ORDINARY = TablePolicy(flag="")
_unpaid = partial(TablePolicy, is_paid=False, can_be_rated=False, can_be_listed=False)
SPECIAL_KINDS = (
    TablePolicy("quick", fills_from_queue=True, seats_bot_accounts=False, applies_all_blocks=True),
    # Practice starts from any position, even one move before a win.
    _unpaid("practice", unrated_label=gettext_noop("Not rated: practice")),
    _unpaid("one_screen", unrated_label=gettext_noop("Not rated: one screen"), shares_screen=True),
    TablePolicy(
        "tournament",
        unrated_label=gettext_noop("Not rated: a casual tournament"),
        has_stake=False,
        can_be_listed=False,
        holds_seats=True,
        has_hints=False,
    ),
)


def get_policy(read_term: Callable[[str], object]) -> TablePolicy:
    """Return a table's policy, given a function that reads a field of its terms."""
    for policy in SPECIAL_KINDS:
        if read_term(policy.flag):
            return policy
    return ORDINARY
