"""A first lesson in Gomoku: open threes, fours and double threats. The learner is Black."""

from game.lessons.script import Scene, Step
from game.rules.refusal import gettext_noop

_OPEN_FOUR = Scene(
    {"black": "g8 h8 i8", "white": "g7 h9 i6", "turn": "black"},
    (
        Step(
            gettext_noop(
                "Five in a row wins. You are Black, and have an open three: both its ends are"
                " free. Extend it on the ringed point."
            ),
            "j8, k8",
            wins=True,
        ),
        Step(
            gettext_noop("That was an open four, and White could block only one end. Make five."),
            "f8",
            wins=True,
        ),
        Step(
            gettext_noop(
                "An open four cannot be stopped. So an open three must be answered at once."
            )
        ),
    ),
)
_DEFENCE = Scene(
    {"black": "g8 i7 j9", "white": "h7 h8 h9", "turn": "black"},
    (
        Step(
            gettext_noop(
                "Now White has an open three. Block one end, before it becomes an open four."
            ),
            "h10, h6",
            losing=("i8",),
        ),
        Step(
            gettext_noop(
                "White has made a four with one free end. It threatens five, but one stone "
                "stops it."
            ),
            "h5",
            losing=("i8",),
        ),
        Step(gettext_noop("One threat can be blocked. To win, make two with the same stone.")),
    ),
)
_DOUBLE_THREE = Scene(
    {"black": "g8 h8 i9 i10", "white": "g9 h7 j11 f6", "turn": "black"},
    (
        Step(
            gettext_noop(
                "Your two pairs point at the same spot. Play there, and make two open threes "
                "at once."
            ),
            "i8, j8",
            wins=True,
        ),
        Step(
            gettext_noop("White has blocked one. Turn the other into an open four."),
            "i7",
            wins=True,
        ),
        Step(
            gettext_noop(
                "White cannot stop both ends. Under Renju rules, Black may not make such a "
                "double three."
            )
        ),
    ),
)
_FOUR_THREE = Scene(
    {"black": "f8 g8 h8 h9 g10", "white": "e8 g9 h7 f7 i10", "turn": "black"},
    (
        Step(
            gettext_noop(
                "A four with an open three is allowed under every rule. Make both with one stone."
            ),
            "i8, j8",
            wins=True,
        ),
        Step(
            gettext_noop(
                "White had to block the four, so your diagonal three is still open. Extend it."
            ),
            "f11, e12",
            wins=True,
        ),
        Step(gettext_noop("Now make five."), "j7", wins=True),
        Step(
            gettext_noop("You have won. Look for double threats, both yours and your opponent's.")
        ),
    ),
)

SCENES = (_OPEN_FOUR, _DEFENCE, _DOUBLE_THREE, _FOUR_THREE)
