"""A first lesson in Wuhu Qi. The learner is Black."""

from game.rules.interface import Setup
from game.rules.refusal import gettext_noop

SCENES: tuple[tuple[Setup, tuple[tuple[str, str], ...]], ...] = (
    (
        {},
        (
            (gettext_noop("You are Black. Place your first stone on the ringed point."), "b3 d2"),
            (gettext_noop("The players take turns. Place another beside it."), "c3 e3 b4 e5"),
            (gettext_noop("Four stones around one cell are a square. Complete yours."), "c4"),
            (gettext_noop("A pattern captures a stone. White nearly has one: take d2."), "xd2"),
            (gettext_noop("A captured stone blocks its point until the board is full."), ""),
        ),
    ),
    (
        {},
        (
            ("", "a3 d1 c5 e2"),
            (
                gettext_noop("A diagonal from edge to edge is a pattern too. Complete this one."),
                "b4",
            ),
            (gettext_noop("Diagonals of three, four and five all count. Capture a stone."), "xd1"),
            (gettext_noop("When the board is full, captured stones leave and the rest move."), ""),
        ),
    ),
    (
        {"black": "a2 b2 c3 d2 e2", "white": "a5 b4 d4 e5", "turn": "black"},
        (
            (gettext_noop("Pick up c3 and step it down. A whole row is a tiger."), "c3-c2"),
            (gettext_noop("Now a captured stone leaves at once."), "xb4 e5-e4"),
            (gettext_noop("You can make a pattern again. Step out of the row."), "c2-c1 a5-b5"),
            (gettext_noop("And step back in."), "c1-c2"),
            (gettext_noop("A side with fewer than three stones loses. Finish it."), "xd4"),
            (gettext_noop("You have won, and you know the whole game."), ""),
        ),
    ),
)
