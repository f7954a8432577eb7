"""Interactive lessons. The real rules play them through, so a lesson cannot teach a wrong move.

A lesson is a list of scenes, each a set-up and its steps. A step is a text and some moves: first
the learner's, then any replies. A step with no text plays its moves without showing them.
"""

from typing import Any

import msgspec
from django.utils.translation import gettext

from game.lessons import wuhu
from game.rules.interface import AnyRules
from game.rules.options import resolve_options

LESSONS = {"wuhu": wuhu.SCENES}


def build_lesson_steps(rules: AnyRules) -> list[dict[str, Any]]:
    """Return each step's text, the learner's move if any, and the view that it starts from."""
    steps = []
    for setup, scene_steps in LESSONS[rules.name]:
        state = rules.start(resolve_options(rules.options, {}), setup)
        for text, moves in scene_steps:
            if text:
                view = msgspec.to_builtins(rules.view(state, rules.turn(state)))
                steps.append({"words": gettext(text), "move": moves.split(" ")[0], "view": view})
            for move in moves.split():
                state = rules.play(state, rules.read_move(move))
    return steps
