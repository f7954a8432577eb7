"""Interactive lessons. The real rules play them through, so a lesson cannot teach a wrong move."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from game.lessons import bigtwo, doudizhu, gomoku, wuhu
from game.lessons.script import Step
from game.rules import GAMES
from game.rules.options import resolve_options

LEARNER = 0
LESSONS = {
    "doudizhu": doudizhu.SCENES,
    "bigtwo": bigtwo.SCENES,
    "gomoku": gomoku.SCENES,
    "wuhu": wuhu.SCENES,
}


@dataclass(frozen=True, slots=True)
class PlayedStep:
    step: Step
    states: tuple[Any, ...]
    """The state before each of the step's moves, and after the last."""


@cache
def play_lesson(game: str) -> tuple[PlayedStep, ...]:
    """Return the steps that the learner sees."""
    rules, played = GAMES[game], []
    for scene in LESSONS[game]:
        states = [rules.start(resolve_options(rules.options, {}), scene.setup)]
        for step in scene.steps:
            states = states[-1:]
            for move in step.list_moves():
                states.append(rules.play(states[-1], rules.read_move(move)))
            if step.text:
                played.append(PlayedStep(step, tuple(states)))
    return tuple(played)
