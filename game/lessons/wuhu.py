"""A first lesson in Wuhu Qi: its goal and its three phases. The learner is Black."""

from game.lessons.script import Scene, Step, skip
from game.rules.refusal import gettext_noop

_SQUARE = Scene(
    {},
    (
        Step(
            gettext_noop(
                "To win, capture stones until White has fewer than three. You are Black: "
                "place your first stone on the ringed point."
            ),
            "b3, d2",
        ),
        Step(gettext_noop("The players take turns. Place another beside it."), "c3, e3, b4, e5"),
        Step(gettext_noop("Four stones around one cell are a square. Complete yours."), "c4"),
        Step(gettext_noop("A pattern captures a stone. White nearly has one: take d2."), "xd2"),
        Step(gettext_noop("A captured stone blocks its point until the board is full.")),
    ),
)
_DIAGONAL = Scene(
    {},
    (
        skip("a3, d1, c5, e2"),
        Step(
            gettext_noop("A diagonal from edge to edge is a pattern too. Complete this one."), "b4"
        ),
        Step(gettext_noop("Diagonals of three, four and five all count. Capture a stone."), "xd1"),
        Step(gettext_noop("When the board is full, captured stones leave and the rest move.")),
    ),
)
_REMOVING = Scene(
    {},
    (
        skip(
            "a5, a4, b3, c4, d1, d5, e4, d2, a3, b2, e5, c2",
            "e1, e3, d3, c5, e2, b1, d4, a2, c1, b5, a1, c3",
        ),
        Step(
            gettext_noop("In this match nobody has captured a stone. Fill the last point."),
            "b4, xd4",
        ),
        Step(
            gettext_noop(
                "Nothing could move, so each side removes one opposing stone. White has taken"
                " d4. Remove c2."
            ),
            "xc2",
        ),
        Step(
            gettext_noop(
                "Now there is room. White moves first: one step along a line, never diagonally."
            )
        ),
    ),
)
_MOVING = Scene(
    {"black": "a2 b2 c3 d2 e2", "white": "a5 b4 d4 e5", "turn": "black"},
    (
        Step(gettext_noop("Pick up c3 and step it down. A whole row is a tiger."), "c3-c2"),
        Step(gettext_noop("Now a captured stone leaves at once."), "xb4, e5-e4"),
        Step(gettext_noop("You can make a pattern again. Step out of the row."), "c2-c1, a5-b5"),
        Step(gettext_noop("And step back in."), "c1-c2"),
        Step(
            gettext_noop("A side with fewer than three stones loses. Finish it."), "xd4", wins=True
        ),
        Step(gettext_noop("You have won, and you know the whole game.")),
    ),
)

SCENES = (_SQUARE, _DIAGONAL, _REMOVING, _MOVING)
