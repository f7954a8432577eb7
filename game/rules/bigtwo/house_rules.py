"""Big Two's options and presets."""

from dataclasses import dataclass
from typing import Any, Literal, cast

from game.rules.options import Option, Options, Preset, boolean_option
from game.rules.refusal import gettext_noop

OPTIONS = (
    Option("players", gettext_noop("Players"), {4: "4", 3: "3", 2: "2"}),
    boolean_option("guard_last_card", gettext_noop("Guard against a last card"), default=True),
    boolean_option("pass_locks", gettext_noop("A pass sits out the round")),
    Option(
        "flush_order",
        gettext_noop("Flushes compare"),
        {"rank": gettext_noop("By rank first"), "suit": gettext_noop("By suit first")},
    ),
    Option(
        "straights",
        gettext_noop("Straights with a 2"),
        {
            "hong_kong": gettext_noop("23456 and A2345 rank highest"),
            "no_twos": gettext_noop("None"),
        },
    ),
    Option(
        "settlement",
        gettext_noop("Who pays"),
        {
            "winner": gettext_noop("All pay the winner"),
            "pairwise": gettext_noop("Every two settle the difference"),
        },
    ),
    boolean_option("winner_leads", gettext_noop("The last winner leads")),
)
PRESETS = (
    Preset(gettext_noop("Four players"), {}),
    Preset(gettext_noop("Three players"), {"players": 3}),
    Preset(gettext_noop("Two players"), {"players": 2}),
)


@dataclass(frozen=True, slots=True)
class HouseRules:
    players: int
    guard_last_card: bool
    pass_locks: bool
    flush_order: Literal["rank", "suit"]
    straights: Literal["hong_kong", "no_twos"]
    settlement: Literal["winner", "pairwise"]
    winner_leads: bool

    @classmethod
    def from_options(cls, options: Options) -> "HouseRules":
        return cls(**cast(dict[str, Any], options))
