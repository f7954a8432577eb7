"""A first lesson in Big Two: the plays, counting cards, and guarding the last card."""

from game.lessons.script import Scene, Step, skip
from game.rules.refusal import gettext_noop

_COUNTING = Scene(
    {
        "hands": [
            "3d 4c 5h 6s 7d 8d 9h 9s Jd Qd Kh Ks 2s",
            "3c 4h 5d 6c 8c 9d 9c Tc Js Qc Ah As 2c",
            "3s 4s 5c 6d 7h 8h Td Th Ts Jc Qh Kd 2d",
            "3h 4d 5s 6h 7c 7s 8s Jh Qs Kc Ad Ac 2h",
        ]
    },
    (
        Step(
            gettext_noop(
                "The first empty hand wins. You hold the lowest card, 3♦, so you must lead "
                "with it. Play the straight 3 4 5 6 7."
            ),
            "3d 4c 5h 6s 7d, 3c 6c 8c Tc Qc, pass, pass",
        ),
        Step(
            gettext_noop(
                "Only five cards beat five cards: a straight, then a flush, a full house, "
                "four with one, a straight flush. You must pass."
            ),
            "pass, 9d 9c, pass, pass",
        ),
        Step(
            gettext_noop(
                "When all others pass, the last player leads. Between equal ranks the suit "
                "decides: ♦ ♣ ♥ ♠, rising. Play your 9s."
            ),
            "9h 9s",
        ),
        skip(
            "pass, Td Th, Ad Ac, pass, pass, pass, 3h, Jd, Ah, 2d, pass, pass, pass",
            "3s, 4d, Qd, 2c, pass, pass, pass, 5d, 6d, 7c, pass, Js, Qh, 2h",
        ),
        Step(
            gettext_noop(
                "Later in the deal. The 2s rank above the aces, and 2♠ is the highest card of"
                " all. Take the lead with it."
            ),
            "2s, pass, pass, pass",
            wins=True,
        ),
        Step(
            gettext_noop(
                "The counter shows the cards that you have not seen: one ace, and no 2. So "
                "which of your plays cannot be beaten? Lead it."
            ),
            "Kh Ks, pass, pass, pass",
            wins=True,
            losing=("8d",),
        ),
        Step(gettext_noop("You counted, and kept the lead. Now go out."), "8d", wins=True),
    ),
)
_GUARDING = Scene(
    {
        "hands": [
            "3d 4c 5c 5h 5s 6d 6c 6h 7d Th Ad Ac As",
            "4d 4s 5d 6s 7h 8d 9s Js Qd Qh Qs 2d 2c",
            "3h 7c 7s 8h 8s 9d Td Ts Jd Jc Kh Ks Ah",
            "3c 3s 4h 8c 9c 9h Tc Jh Qc Kd Kc 2h 2s",
        ]
    },
    (
        skip(
            "3d 4c 5c 6h 7d, 4d 5d 6s 7h 8d, 7s 8h 9d Td Jd, 9h Tc Jh Qc Kd",
            "pass, pass, pass, 3c 3s, 5h 5s, Qh Qs, Kh Ks, pass, Ad Ac, 2d 2c",
            "pass, pass, pass, 4s, 8s, pass, pass, 9s, Ts, pass, pass, Js, Ah, 2h",
            "pass, pass, pass, 2s, pass, pass, pass, 9c",
        ),
        Step(
            gettext_noop(
                "In this deal the next player has one card. You must guard it: beat a single "
                "if you can, and only with your highest card."
            ),
            "As, pass, pass, pass",
            wins=True,
        ),
        Step(
            gettext_noop(
                "A single could let that last card through, but one card can never beat two. "
                "Lead your pair."
            ),
            "6d 6c, pass, pass, pass",
            wins=True,
            losing=("Th",),
        ),
        Step(
            gettext_noop("Your last card wins as soon as it is played, however low it is."),
            "Th",
            wins=True,
        ),
        Step(
            gettext_noop(
                "You have won, and the others pay for each card that they hold. You are ready"
                " for a real table."
            )
        ),
    ),
)

SCENES = (_COUNTING, _GUARDING)
