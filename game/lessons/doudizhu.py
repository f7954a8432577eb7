"""A first lesson in Dou Dizhu: the plays, counting cards, and playing with a partner."""

from game.lessons.script import Scene, Step, skip
from game.rules.refusal import gettext_noop

_AS_LANDLORD = Scene(
    {
        "hands": [
            "3d 4c 5h 6s 7d 8d 8c 8h 8s 9d 9c Td Tc Jd Qd Qc 2d",
            "3c 3h 4d 4h 4s 5d 5c 6d 7c Jc Jh Js Kd Kc 2h 2s BJ",
            "3s 5s 6c 6h 7h 7s 9s Th Ts Qh Qs Kh Ks Ad Ac Ah RJ",
        ],
        "kitty": "9h As 2c",
        "first": 0,
    },
    (
        Step(
            gettext_noop(
                "One landlord plays against two peasants, and the first empty hand wins for "
                "its side. Bid 3 to be the landlord."
            ),
            "bid 3",
        ),
        Step(
            gettext_noop(
                "You take three more cards, and lead. Five or more in a row are a straight: "
                "select 3 4 5 6 7 and play them."
            ),
            "3d 4c 5h 6s 7d, pass, pass",
        ),
        Step(
            gettext_noop(
                "Both passed, so you lead again. A triple may carry one card: play your three"
                " 9s with the jack."
            ),
            "9d 9c 9h Jd, 3c Jc Jh Js, pass",
        ),
        Step(
            gettext_noop(
                "A higher play of the same kind has beaten yours. Your four 8s are a bomb, "
                "but save it for later: pass."
            ),
            "pass, 4d 4h, 6c 6h",
        ),
        Step(
            gettext_noop(
                "Ranks rise from 3 to king, then ace, 2 and the jokers. Beat this pair with "
                "your queens."
            ),
            "Qd Qc",
        ),
        skip(
            "pass, Ad Ac, pass, pass, 3s, 2d, BJ, pass, pass, 3h 4s 5d 6d 7c, pass, pass",
            "5c, Ah, 2c, pass, RJ, pass, pass, 7h 7s, pass, 2h 2s, pass",
        ),
        Step(
            gettext_noop(
                "Later, a peasant with two cards left is about to lead. A bomb beats any "
                "ordinary play, and doubles the score. Use it!"
            ),
            "8d 8c 8h 8s, pass, pass",
            wins=True,
            losing=("pass",),
        ),
        Step(
            gettext_noop(
                "The counter shows the cards that you have not seen. Kings could beat your "
                "10s, but no 2 or joker is left. Lead what cannot be beaten."
            ),
            "As, pass, pass",
            wins=True,
            losing=("Td Tc",),
        ),
        Step(gettext_noop("You counted, and kept the lead. Now go out."), "Td Tc", wins=True),
    ),
)
_AS_PEASANT = Scene(
    {
        "hands": [
            "4d 4c 5d 6d 7d 7c 7h 8d 8c 9d Td Tc Jd Qd Ad Ac 2d",
            "3d 4h 5c 5h 8h 9c 9h Th Jc Jh Qc Kd Kc Kh Ah BJ RJ",
            "3c 3h 3s 4s 5s 6h 6s 7s 8s 9s Ts Js Qh Qs Ks As 2c",
        ],
        "kitty": "6c 2h 2s",
        "first": 2,
    },
    (
        skip(
            "bid 3, 3s 4s 5s 6s 7s 8s 9s Ts Js Qs Ks As, pass, pass, 2h 2s, pass, pass",
            "6c 6h, 7d 7c, pass, pass, 4c 5d 6d 7h 8d, pass, pass, 8c 9d Tc Jd Qd",
            "Th Jc Qc Kh Ah, pass, pass, 3d, pass, pass, 4h, pass, pass, 5h, pass, pass",
            "8h, pass, pass, 9h, pass, pass, Jh, pass, pass, BJ, pass, pass, RJ, pass, pass",
            "Kd Kc, pass",
        ),
        Step(
            gettext_noop(
                "In this deal you are a peasant, and win if either peasant goes out. These "
                "kings are your partner's: keep your aces, and pass."
            ),
            "pass, 5c, Qh",
            wins=True,
        ),
        Step(
            gettext_noop(
                "The landlord has beaten your partner, who has one card left. Take the lead "
                "back with your 2."
            ),
            "2d, pass, pass",
            wins=True,
        ),
        Step(
            gettext_noop(
                "Your partner plays next, and needs a single that is low enough to beat. Lead"
                " your lowest card."
            ),
            "4d, 9c",
            wins=True,
            losing=("Td",),
        ),
        Step(
            gettext_noop(
                "Your partner is out, so you have both won. You are ready for a real table."
            )
        ),
    ),
)

SCENES = (_AS_LANDLORD, _AS_PEASANT)
