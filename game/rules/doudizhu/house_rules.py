"""Dou Dizhu's options."""

from game.rules.options import Option, Preset, boolean_option
from game.rules.refusal import gettext_noop

OPTIONS = (
    Option(
        "bidding",
        gettext_noop("Finding the landlord"),
        {"points": gettext_noop("Bid points"), "rob": gettext_noop("Call and rob")},
    ),
    boolean_option("doubling", gettext_noop("Doubling")),
    boolean_option("open_hand", gettext_noop("The landlord may show the hand")),
    boolean_option("wild", gettext_noop("Wild cards")),
    Option(
        "cap",
        gettext_noop("Highest multiplier"),
        {None: gettext_noop("No limit"), **{cap: str(cap) for cap in (8, 16, 32, 64, 128)}},
        takes_any_number=True,
    ),
)
PRESETS = (
    Preset(gettext_noop("Classic"), {}),
    Preset(gettext_noop("Rob and double"), {"bidding": "rob", "doubling": True, "open_hand": True}),
    Preset(gettext_noop("Wild cards"), {"bidding": "rob", "wild": True, "cap": 64}),
)
