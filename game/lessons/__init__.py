"""Interactive lessons. The real rules play them through, so a lesson cannot teach a wrong move."""

from typing import Any

import msgspec
from django.utils.translation import gettext

from game.lessons import wuhu
from game.lessons.script import Scene
from game.rules.interface import AnyRules
from game.rules.options import resolve_options

LESSONS: dict[str, tuple[Scene, ...]] = {"wuhu": wuhu.SCENES}


def build_lesson_steps(rules: AnyRules) -> list[dict[str, Any]]:
    """Return each step's words, its move if it has one, and the view that it starts from."""
    steps = []
    for scene in LESSONS[rules.name]:
        state = rules.start(resolve_options(rules.options, {}), scene.setup)
        for words, moves in scene.steps:
            if words:
                view = msgspec.to_builtins(rules.view(state, rules.turn(state)))
                steps.append({"words": gettext(words), "move": moves.split(" ")[0], "view": view})
            for move in moves.split():
                state = rules.play(state, rules.read_move(move))
    return steps
